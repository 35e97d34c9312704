# Eleven half-moves from the opening position (OEIS A048987), with a row for each first move.
# Hours on one core, and the more memory the fewer: see `gamecensus plan jobs/perft-deep.yaml`.
kind: perft
depth: 11
divide: true
