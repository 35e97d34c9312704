# Squares of a knight whose next label must exceed the number of its squares so far
kind: walk
board: spiral
leaper: 1:2
allow: label > n
table: path
format: bfile
