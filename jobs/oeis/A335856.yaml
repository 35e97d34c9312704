# Squares of a king that prefers primes
kind: walk
board: spiral
leaper: king
prefer: not isprime(label)
table: path
format: bfile
