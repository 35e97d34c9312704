# Squares of the trapped knight on the diamond board
kind: walk
board: diamond
leaper: 1:2
table: path
format: bfile
