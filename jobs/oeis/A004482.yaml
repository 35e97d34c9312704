# Row 1 of the Grundy values of Wythoff's game
kind: wythoff
height: 2
grundy: true
table: grundy
where: x=1
index: y
to: 10000
format: bfile
