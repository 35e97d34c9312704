# Distinct chess positions after n half-moves
kind: positions
game: chess
column: positions
to: 7
format: bfile
