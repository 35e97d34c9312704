# Two knights on the spiral: White's squares
kind: walk
board: spiral
leaper: 1:2
pieces: 2
stop: all
table: trails
where: piece=1
format: bfile
