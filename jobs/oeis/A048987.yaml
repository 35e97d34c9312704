# Chess games of n half-moves (perft)
kind: perft
column: nodes
to: 7
format: bfile
