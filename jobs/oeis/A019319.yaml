# Distinct chess diagrams after n half-moves
kind: positions
game: chess
column: diagrams
to: 7
format: bfile
