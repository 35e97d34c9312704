# Smaller heap of the losing pairs with b - a = 2 mod 4, where a rook takes multiples of 4
kind: wythoff
game: custom
x-moves: 0mod4
y-moves: 0mod4
size: 60000
table: pairs
where: (b - a) % 4 == 2
index: row
shift: -1
column: a
to: 10000
format: bfile
