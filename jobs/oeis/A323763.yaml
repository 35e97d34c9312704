# Squares of the gnu on the spiral
# It is trapped only after 1.29e10 terms: see results/. `--to N` gives N terms.
kind: walk
board: spiral
leaper: gnu
max-terms: 10000
table: path
format: bfile
