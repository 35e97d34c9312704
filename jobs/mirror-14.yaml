# Move 14 of mirror chess (OEIS A136257). docs/performance.md gives its cost.
kind: mirror
depth: 14
