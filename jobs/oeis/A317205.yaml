# Lower triangle of the Grundy values of Wythoff's game, by rows
kind: wythoff
size: 150
grundy: true
table: grundy
where: y <= x
index: row
shift: -1
to: 11324
format: bfile
