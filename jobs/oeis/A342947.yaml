# Two knights on the diagonal board: Black's squares
kind: walk
board: diagonal
leaper: 1:2
pieces: 2
stop: all
table: trails
where: piece=2
format: bfile
