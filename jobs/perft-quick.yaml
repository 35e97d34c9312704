# Every sequence of up to six half-moves from the opening position. Well under a second.
kind: perft
depth: 6
