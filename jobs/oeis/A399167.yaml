# Squares of the piece knight+fers+alfil on the spiral
# It is trapped only after 2.6e8 terms: see results/. `--to N` gives N terms.
kind: walk
board: spiral
leaper: knight+fers+alfil
max-terms: 10000
table: path
format: bfile
