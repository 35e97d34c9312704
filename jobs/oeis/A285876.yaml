# Chess games of n half-moves without bishops
kind: perft
fen: rn1qk1nr/pppppppp/8/8/8/8/PPPPPPPP/RN1QK1NR w KQkq -
column: nodes
to: 7
format: bfile
