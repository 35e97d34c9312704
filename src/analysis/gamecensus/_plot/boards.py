"""The labels of squares, by the formulas of docs/walks.md. A result has only those it visited."""

from __future__ import annotations


def label(board: str, x: int, y: int) -> int:
    """(x, y) must be on the board."""
    if x == y == 0:
        return 1
    if board == "spiral":
        k = max(abs(x), abs(y))
        if x == k and y > -k:
            return (2 * k - 1) ** 2 + k + y
        return (2 * k - 1) ** 2 + (3 * k - x if y == k else 5 * k - y if x == -k else 7 * k + x)
    if board == "diamond":
        k = abs(x) + abs(y)
        return 2 * k * (k - 1) + 1 + (k + y if x > 0 else 3 * k - y)
    if board == "half":
        k = max(abs(x), y)
        return k * (2 * k - 1) + (y + 1 if x == k else 2 * k - x + 1 if y == k else 4 * k - y + 1)
    if board == "shell":
        k = max(x, y)
        return k * k + (2 * k - x + 1 if y > x else y + 1)
    k = x + y
    return k * (k + 1) // 2 + (x + 1 if board == "zigzag" and k % 2 else y + 1)


def is_on(board: str, x: int, y: int) -> bool:
    return board in ("spiral", "diamond") or (y >= 0 and (x >= 0 or board == "half"))
