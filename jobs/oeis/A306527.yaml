# Squares of the trapped knight on the half plane
kind: walk
board: half
leaper: 1:2
table: path
format: bfile
