# Squares that the trapped knight never visits on the diagonal board
kind: walk
board: diagonal
leaper: 1:2
table: unvisited
format: bfile
