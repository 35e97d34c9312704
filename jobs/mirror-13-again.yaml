# Move 13 of mirror chess (OEIS A136257) once more, as in results/mirror-13-again.h5. It is cut for
# 128 cores, into other units than mirror-13.yaml's, so that each run checks the other.
kind: mirror
depth: 13
units: 720
