# The leapers 1:1 to 1:1000 on the diagonal board: A352730 (terms) and A352731 (last).
# 1:1 and 1:3 reach max-terms. The entries give -1, for never trapped, at both.
kind: walk
board: diagonal
leaper: 1:1..1000
max-terms: 1e7
assume-infinite: 1,3
