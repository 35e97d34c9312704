# Squares of a king that prefers the most divisors
kind: walk
board: spiral
leaper: king
prefer: -divisors(label)
table: path
format: bfile
