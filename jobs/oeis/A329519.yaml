# Squares of a knight that avoids those with over 6 visited neighbours
kind: walk
board: spiral
leaper: 1:2
prefer: max(neighbours, 6)
table: path
format: bfile
