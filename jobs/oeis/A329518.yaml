# Squares of a knight that avoids those with over 7 visited neighbours
kind: walk
board: spiral
leaper: 1:2
prefer: max(neighbours, 7)
table: path
format: bfile
