# Squares of the 2:3 leaper (zebra) on the spiral
kind: walk
board: spiral
leaper: 2:3
table: path
format: bfile
