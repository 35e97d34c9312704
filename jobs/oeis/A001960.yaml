# Larger heap of the losing pairs with b - a = 2 mod 3, where a rook takes multiples of 3
kind: wythoff
game: custom
x-moves: 0mod3
y-moves: 0mod3
size: 60000
table: pairs
where: (b - a) % 3 == 2
index: row
shift: -1
column: b
to: 10000
format: bfile
