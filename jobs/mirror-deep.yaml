# The games of mirror chess of up to eleven moves (OEIS A136257). A few minutes on one core.
kind: mirror
depth: 11
