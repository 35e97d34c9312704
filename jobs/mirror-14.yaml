# Move 14 of mirror chess (OEIS A136257), cut finely enough for a thousand cores.
# The kernel `mixed` counts move 13 again, by scalar code.
kind: mirror
depth: 14
units: 4096
kernel: mixed
