# Chess games whose half-move n gives check, but not mate
kind: perft
stats: true
column: checks - mates
to: 7
format: bfile
