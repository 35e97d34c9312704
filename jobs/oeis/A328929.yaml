# Rings of the spiral along the walk of a knight that keeps them least
kind: walk
board: spiral
leaper: 1:2
choose: max
table: path
column: max(abs(x), abs(y))
shift: -1
format: bfile
