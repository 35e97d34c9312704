# Squares of the trapped knight on a quadrant numbered in shells
kind: walk
board: shell
leaper: 1:2
table: path
format: bfile
