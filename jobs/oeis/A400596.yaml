# Squares of a king that prefers the fewest distinct prime factors
kind: walk
board: spiral
leaper: king
prefer: omega(label)
table: path
format: bfile
