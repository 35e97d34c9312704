# Move 12 of mirror chess (OEIS A136257), the count in results/mirror-12.h5.
kind: mirror
depth: 12
