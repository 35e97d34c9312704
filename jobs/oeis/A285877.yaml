# Chess games of n half-moves without pawns
kind: perft
fen: rnbqkbnr/8/8/8/8/8/8/RNBQKBNR w KQkq -
column: nodes
to: 6
format: bfile
