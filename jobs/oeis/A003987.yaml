# Grundy values of Nim on two heaps, by antidiagonals
kind: wythoff
move: dx == 0 or dy == 0
grundy: true
table: grundy
order: antidiagonals
to: 11324
format: bfile
