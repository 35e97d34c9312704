# Squares that the 2:3 leaper never visits on the spiral
kind: walk
board: spiral
leaper: 2:3
table: unvisited
format: bfile
