# Last square of the 1:n leaper on the diagonal board
# The entry has -1, for never trapped, at n = 1 and 3. max-terms covers every other n to 1000.
kind: walk
board: diagonal
leaper: 1:1..200
max-terms: 1e7
paths: false
index: leaper_n
column: last
assume-infinite: 1,3
format: bfile
