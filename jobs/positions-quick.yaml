# The distinct positions of chess after each half-move (OEIS A083276), in a second.
kind: positions
game: chess
depth: 6
