# Grundy values of Nim that may also take a multiple of (1,2) or (3,3), by antidiagonals
kind: wythoff
move: dx == 0 or dy == 0 or dy == 2*dx or (dx == dy and dx % 3 == 0)
grundy: true
table: grundy
order: antidiagonals
to: 11324
format: bfile
