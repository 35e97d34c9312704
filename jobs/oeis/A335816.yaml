# Squares of a king that prefers the fewest divisors
kind: walk
board: spiral
leaper: king
prefer: divisors(label)
table: path
format: bfile
