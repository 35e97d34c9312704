"""Run jobs of gamecensus, and read their result files.

>>> gamecensus.run("mirror", depth=8).frame("counts")
>>> gamecensus.load("mirror-11.h5").tables["counts"]["plays"]
"""

from ._program import RunError, run
from ._result import Result, ResultError, Table, load

__version__ = "0.1.0"
__all__ = ["Result", "ResultError", "RunError", "Table", "load", "run"]
