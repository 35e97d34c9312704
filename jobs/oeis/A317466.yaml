# Squares of the alfil on the spiral, numbered from 0
# It has never been seen trapped. `--to N` gives the terms up to index N.
kind: walk
board: spiral
leaper: alfil
max-terms: 10000
table: path
shift: -1
add: -1
format: bfile
