# Squares of a knight that prefers primes
kind: walk
board: spiral
leaper: 1:2
prefer: not isprime(label)
table: path
format: bfile
