# Squares of a knight that keeps its max-norm distance least, numbered from 0
kind: walk
board: spiral
leaper: 1:2
choose: max
table: path
shift: -1
add: -1
format: bfile
