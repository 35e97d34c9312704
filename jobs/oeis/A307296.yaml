# Grundy values of Nim that may also take a multiple of (1,1) or (2,3), by antidiagonals
kind: wythoff
move: dx == 0 or dy == 0 or dx == dy or 3*dx == 2*dy
grundy: true
table: grundy
order: antidiagonals
to: 11324
format: bfile
