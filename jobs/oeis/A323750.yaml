# Triangle of the last squares of the m:n leaper on the spiral, for n < m
kind: walk
board: spiral
leaper: 2..50:1..49
only: leaper_n < leaper_m
paths: false
index: row
column: last
shift: 1
format: bfile
