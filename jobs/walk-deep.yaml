# The leapers 1:2 to 1:5000 on the spiral. A323469 and A323471 are published as far as 1:1000.
# This takes several core-hours: spread it over ranks, or submit it.
kind: walk
board: spiral
leaper: 1:2..5000
max-terms: 1e10
