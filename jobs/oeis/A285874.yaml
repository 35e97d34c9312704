# Chess games of n half-moves without rooks
kind: perft
fen: 1nbqkbn1/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBN1 w - -
column: nodes
to: 7
format: bfile
