# Squares of the 1:3 leaper (camel) on the spiral
kind: walk
board: spiral
leaper: 1:3
table: path
format: bfile
