# Squares of a king that prefers the fewest divisors, and then the highest label
kind: walk
board: spiral
leaper: king
prefer: divisors(label), -label
table: path
format: bfile
