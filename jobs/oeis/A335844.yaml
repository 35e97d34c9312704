# Squares of a knight that prefers the fewest divisors
kind: walk
board: spiral
leaper: 1:2
prefer: divisors(label)
table: path
format: bfile
