# Chess diagrams that just one game of n half-moves reaches (proof games)
kind: positions
game: chess
column: proof_games
to: 7
format: bfile
