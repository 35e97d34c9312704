# Last square of the knight on a spiral of side 2n - 1
kind: walk
board: spiral
leaper: 1:2
allow: label <= (2*p - 1)**2
p: 1..47
paths: false
index: p
column: last
format: bfile
