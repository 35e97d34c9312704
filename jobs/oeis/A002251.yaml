# The heap that makes a losing position with n in Wythoff's game
kind: wythoff
table: positions
index: x
column: y
to: 10000
format: bfile
