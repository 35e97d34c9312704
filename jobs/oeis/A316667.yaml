# Squares of the trapped knight on the spiral
kind: walk
board: spiral
leaper: 1:2
table: path
format: bfile
