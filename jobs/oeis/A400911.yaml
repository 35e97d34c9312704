# Squares of a king that prefers the greatest digit sum
kind: walk
board: spiral
leaper: king
prefer: -digitsum(label)
table: path
format: bfile
