# Grundy values of Wythoff's game, by antidiagonals
kind: wythoff
game: st
s: 1
t: 1
grundy: true
table: grundy
order: antidiagonals
to: 11324
format: bfile
