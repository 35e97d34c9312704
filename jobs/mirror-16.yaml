# Move 16 of mirror chess (OEIS A136257), for nodes of 128 cores and 256 GB with one rank each.
# docs/performance.md gives its cost, and the number of nodes that it can use.
kind: mirror
depth: 16
memory: 230G
