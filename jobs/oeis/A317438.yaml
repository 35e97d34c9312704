# Squares of the 1:5 leaper on the spiral
kind: walk
board: spiral
leaper: 1:5
table: path
format: bfile
