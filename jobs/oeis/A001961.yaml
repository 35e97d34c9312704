# Smaller heap of each losing pair in the (1,4)-Wythoff game
kind: wythoff
game: st
play: normal
s: 1
t: 4
table: pairs
column: a
offset: 1
to: 10000
format: bfile
