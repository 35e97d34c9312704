# Last square of a knight that may enter each square n times
# The walks grow fast: n = 10 takes minutes and gigabytes.
kind: walk
board: spiral
leaper: 1:2
visits: 1..4
max-terms: 1e15
paths: false
index: visits
column: last
format: bfile
