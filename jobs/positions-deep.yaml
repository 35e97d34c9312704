# The distinct positions of mirror chess, and its mates by each man, to move 10.
# For the time that it takes, see `gamecensus plan jobs/positions-deep.yaml`.
kind: positions
game: mirror
depth: 10
