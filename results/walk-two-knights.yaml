# The two-piece game of A342948, for the leapers 1:2 to 1:1000.
# 1:3 reaches max-terms, running off along an edge. Its -1 in the b-files is an assumption.
kind: walk
board: diagonal
leaper: 1:2..1000
pieces: 2
stop: first
max-terms: 1e7
assume-infinite: 3
