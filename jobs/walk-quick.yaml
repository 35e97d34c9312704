# Two knights take turns on the diagonal board until both are trapped. Well under a second.
# Draw it with: gamecensus plot walk-quick.h5 -o walk.png
kind: walk
board: diagonal
pieces: 2
