# Chess positions that just one game of n half-moves reaches
kind: positions
game: chess
column: single
to: 7
format: bfile
