# Smaller heap of each losing pair in the (1,3)-Wythoff game
kind: wythoff
game: st
play: normal
s: 1
t: 3
table: pairs
column: a
offset: 1
to: 10000
format: bfile
