"""Read the result files of gamecensus.

>>> result = gamecensus.load("mirror-11.h5")
>>> pandas.DataFrame(result.tables["counts"])
"""

from ._result import Result, ResultError, Table, load

__version__ = "0.1.0"
__all__ = ["Result", "ResultError", "Table", "load"]
