# Squares of the fers on the diagonal board
# It runs off along an edge. `--to N` gives N terms.
kind: walk
board: diagonal
leaper: fers
max-terms: 10000
table: path
format: bfile
