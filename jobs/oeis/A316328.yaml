# Squares of the trapped knight on the spiral, numbered from 0
kind: walk
board: spiral
leaper: 1:2
table: path
shift: -1
add: -1
format: bfile
