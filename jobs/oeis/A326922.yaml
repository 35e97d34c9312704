# Squared distances along the walk of a knight that keeps them least
kind: walk
board: spiral
leaper: 1:2
choose: euclid
table: path
column: x*x + y*y
shift: -1
format: bfile
