# Row 4 of the Grundy values of Wythoff's game
kind: wythoff
height: 5
grundy: true
table: grundy
where: x=4
index: y
to: 10000
format: bfile
