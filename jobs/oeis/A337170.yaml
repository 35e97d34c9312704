# Squares of the trapped knight on the zigzag board
kind: walk
board: zigzag
leaper: 1:2
table: path
format: bfile
