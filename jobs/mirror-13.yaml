# Move 13 of mirror chess (OEIS A136257), the count in results/mirror-13.h5. The kernel `mixed`
# counts move 12 by scalar code, so that this run checks the one of mirror-12.yaml.
kind: mirror
depth: 13
kernel: mixed
