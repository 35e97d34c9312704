# Larger heap of each losing pair in Wythoff's game
kind: wythoff
game: st
play: normal
s: 1
t: 1
table: pairs
column: b
offset: 1
to: 10000
format: bfile
