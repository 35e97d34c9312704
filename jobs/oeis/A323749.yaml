# Triangle of the lengths of the m:n leaper's walk on the spiral, for n < m
kind: walk
board: spiral
leaper: 2..50:1..49
only: leaper_n < leaper_m
paths: false
index: row
column: terms
format: bfile
