# Two knights on the spiral: Black's squares
kind: walk
board: spiral
leaper: 1:2
pieces: 2
stop: all
table: trails
where: piece=2
format: bfile
