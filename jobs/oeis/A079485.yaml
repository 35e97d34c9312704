# Chess games that end in mate at half-move n
kind: perft
stats: true
column: mates
to: 7
format: bfile
