# Main diagonal of the Grundy values of Wythoff's game
kind: wythoff
grundy: true
table: grundy
where: x == y
index: x
to: 1000
format: bfile
