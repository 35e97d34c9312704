# Squares of a knight that keeps its Euclidean distance least, numbered from 0
kind: walk
board: spiral
leaper: 1:2
choose: euclid
table: path
shift: -1
add: -1
format: bfile
