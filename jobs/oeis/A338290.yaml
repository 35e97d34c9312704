# Two knights on the spiral: both knights' squares, until one is trapped
kind: walk
board: spiral
leaper: 1:2
pieces: 2
stop: first
table: path
format: bfile
