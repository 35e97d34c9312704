# Squares of the 2:4 leaper on the spiral, numbered from 0
kind: walk
board: spiral
leaper: 2:4
table: path
shift: -1
add: -1
format: bfile
