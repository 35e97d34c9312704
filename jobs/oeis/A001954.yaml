# Larger heap of each losing pair in the misere (1,2)-Wythoff game
kind: wythoff
game: st
play: misere
s: 1
t: 2
table: pairs
column: b
to: 10000
format: bfile
