# Squares that the 2:4 leaper never visits on the spiral, numbered from 0
kind: walk
board: spiral
leaper: 2:4
table: unvisited
add: -1
format: bfile
