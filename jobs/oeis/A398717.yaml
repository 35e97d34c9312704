# Squares of the piece knight+fers on the spiral
kind: walk
board: spiral
leaper: knight+fers
table: path
format: bfile
