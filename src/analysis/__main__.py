"""The Python side of `gamecensus plot`, which runs this folder. See src/cli/commands/plot.c."""

import sys

LACKS_PACKAGES = 69

try:
    from gamecensus._plot import main
except Exception:  # an old Python or a broken numpy fails in other ways than ImportError
    sys.exit(LACKS_PACKAGES)

sys.exit(main(*sys.argv[1:]))
