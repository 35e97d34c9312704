# Squares on which the knight is trapped from some start on the spiral, in order
# These starts give all the entry's terms.
kind: walk
board: spiral
leaper: 1:2
start: 1..17390
paths: false
column: last
sort: last
unique: true
index: row
format: bfile
