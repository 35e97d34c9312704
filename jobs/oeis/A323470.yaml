# Moves of the 1:n leaper on the spiral
# The entry has -1, for never trapped, at n = 1.
kind: walk
board: spiral
leaper: 1:1..100
max-terms: 1e8
paths: false
index: leaper_n
column: terms
add: -1
assume-infinite: 1
format: bfile
