# Grundy values of Nim that may also take a multiple of (2,2), by antidiagonals
kind: wythoff
move: dx == 0 or dy == 0 or (dx == dy and dx % 2 == 0)
grundy: true
table: grundy
order: antidiagonals
to: 11324
format: bfile
