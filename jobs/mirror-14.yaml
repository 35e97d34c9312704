# Move 14 of mirror chess (OEIS A136257), cut finely enough for a thousand cores and their memory.
# Without `units` it is less work in all, but each thread wants about 8 GB.
# The kernel `mixed` counts move 13 again, by scalar code.
kind: mirror
depth: 14
units: 4096
kernel: mixed
