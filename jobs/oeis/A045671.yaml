# Smaller heap of each losing pair in the (2,2)-Wythoff game
kind: wythoff
game: st
play: normal
s: 2
t: 2
table: pairs
column: a
to: 10000
format: bfile
