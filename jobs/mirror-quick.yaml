# The games of mirror chess of up to eight moves (OEIS A136257). Under a second.
kind: mirror
depth: 8
