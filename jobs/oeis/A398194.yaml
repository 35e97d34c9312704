# Squares of the piece knight+dabbaba+fers on the spiral
# The entry states no end: see results/ for a long run. `--to N` gives N terms.
kind: walk
board: spiral
leaper: knight+dabbaba+fers
max-terms: 10000
table: path
format: bfile
