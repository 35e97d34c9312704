# Squares of the 1:4 leaper on the spiral
kind: walk
board: spiral
leaper: 1:4
table: path
format: bfile
