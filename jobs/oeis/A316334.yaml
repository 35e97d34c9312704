# Squares of the trapped knight on the diagonal board, numbered from 0
kind: walk
board: diagonal
leaper: 1:2
table: path
shift: -1
add: -1
format: bfile
