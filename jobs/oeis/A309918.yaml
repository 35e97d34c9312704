# Length of the knight's walk on the spiral from square n
kind: walk
board: spiral
leaper: 1:2
start: 1..10000
paths: false
index: start
column: terms
format: bfile
