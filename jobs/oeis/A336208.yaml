# Squares of a knight that may not repeat its last leap
kind: walk
board: spiral
leaper: 1:2
allow: dx != last_dx or dy != last_dy
table: path
format: bfile
