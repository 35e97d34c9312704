# Last square of the n:n+1 leaper on the spiral
# The second range leaves room for `--to` up to 1000.
kind: walk
board: spiral
leaper: 1..39:2..1001
only: leaper_n == leaper_m + 1
paths: false
index: leaper_m
column: last
format: bfile
