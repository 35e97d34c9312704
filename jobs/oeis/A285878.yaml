# Chess games of n half-moves with only kings and pawns
kind: perft
fen: 4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -
column: nodes
to: 8
format: bfile
