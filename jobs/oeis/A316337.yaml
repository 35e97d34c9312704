# Squares that the trapped knight never visits on the spiral
kind: walk
board: spiral
leaper: 1:2
table: unvisited
format: bfile
