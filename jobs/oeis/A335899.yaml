# Squares of a fers that prefers the fewest divisors
kind: walk
board: spiral
leaper: fers
prefer: divisors(label)
table: path
format: bfile
