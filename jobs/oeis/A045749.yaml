# Smaller heap of each losing pair in the (3,1)-Wythoff game
kind: wythoff
game: st
play: normal
s: 3
t: 1
table: pairs
column: a
to: 10000
format: bfile
