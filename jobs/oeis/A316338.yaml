# Squares that the trapped knight never visits on the spiral, numbered from 0
kind: walk
board: spiral
leaper: 1:2
table: unvisited
add: -1
format: bfile
