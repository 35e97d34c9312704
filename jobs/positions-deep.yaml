# The distinct positions of mirror chess, and its mates by each man, to move 10.
# About a quarter of an hour on one core: see `gamecensus plan jobs/positions-deep.yaml`.
kind: positions
game: mirror
depth: 10
