# Two knights on the diagonal board: both knights' squares, until one is trapped
kind: walk
board: diagonal
leaper: 1:2
pieces: 2
stop: first
table: path
format: bfile
