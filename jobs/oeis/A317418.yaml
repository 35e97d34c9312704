# Squares that the 1:4 leaper never visits on the spiral
kind: walk
board: spiral
leaper: 1:4
table: unvisited
format: bfile
