# Squares of the piece knight+dabbaba on the spiral
# It is trapped only after 2.5e8 terms. `--to N` gives N terms.
kind: walk
board: spiral
leaper: knight+dabbaba
max-terms: 10000
table: path
format: bfile
