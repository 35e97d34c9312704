# Chess games of n half-moves without queens
kind: perft
fen: rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq -
column: nodes
to: 7
format: bfile
