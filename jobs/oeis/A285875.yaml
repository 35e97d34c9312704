# Chess games of n half-moves without knights
kind: perft
fen: r1bqkb1r/pppppppp/8/8/8/8/PPPPPPPP/R1BQKB1R w KQkq -
column: nodes
to: 7
format: bfile
