# Squares of the trapped knight on the diagonal board
kind: walk
board: diagonal
leaper: 1:2
table: path
format: bfile
