# Squares of a king that prefers the least digit sum
kind: walk
board: spiral
leaper: king
prefer: digitsum(label)
table: path
format: bfile
