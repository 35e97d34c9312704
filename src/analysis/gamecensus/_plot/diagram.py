"""Diagrams of the last positions of the games in a PGN file, such as the mates that `lines` prints.

python-chess reads the games and draws each board as SVG, and CairoSVG turns the page of boards into
the other formats, still as outlines. Only this picture needs those two.
"""

from __future__ import annotations

import itertools
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from .canvas import MAX_PANELS, arrange
from .request import Request, ViewError
from .view import integer, split_where

SVG = "http://www.w3.org/2000/svg"
# In the units of the page, of which a hundred make an inch unless a size is asked for.
BOARD, GAP, FONT, LINE = 320, 20, 13, 17
LETTER = 0.6  # its width, in font sizes


def draw_diagrams(request: Request, picture: str) -> None:
    ending = Path(picture).suffix.lower()
    try:
        import chess.pgn
        import chess.svg

        if ending != ".svg":
            import cairosvg
    except (ImportError, OSError) as error:
        raise ViewError(
            f"a diagram needs python-chess, and CairoSVG unless it is .svg ({error}). Install them "
            f"with '{sys.executable} -m pip install chess cairosvg', or set GAMECENSUS_PYTHON to a "
            "Python that has them"
        ) from error

    panels = []
    for number, game in chosen_games(request, chess.pgn):
        board = game.end().board()
        check = board.king(board.turn) if board.is_check() else None
        drawing = chess.svg.board(board, lastmove=game.end().move, check=check, size=BOARD)
        moves = game.board().variation_san(game.mainline_moves()).replace(". ", ".")
        panels.append((drawing, f"Game {number}: {moves}"))
    page = compose(panels, request)
    if ending == ".svg":
        Path(picture).write_bytes(page)
    else:
        convert = cairosvg.svg2png if ending == ".png" else cairosvg.svg2pdf
        convert(page, write_to=picture, dpi=request.dpi)


def chosen_games(request: Request, pgn: Any) -> list[tuple[int, Any]]:
    conditions, expressions = split_where(request.where)
    if request.table or request.column or expressions or set(conditions) - {"game"}:
        raise ViewError("a PGN file has no table: choose its games with --to N or --where game=N")
    wanted = {integer(text) for text in conditions.get("game", [])}
    ends = [end for end in (request.to, max(wanted, default=None)) if end is not None]
    games = list(itertools.islice(read_games(request.path, pgn, wanted, ends), MAX_PANELS + 1))
    if not games:
        raise ViewError(f"{request.path} has no {'such ' if ends else ''}game")
    if len(games) > MAX_PANELS:
        raise ViewError(
            f"{request.path} has more than {MAX_PANELS} games, which is all that a picture holds: "
            "choose some with --to N or --where game=N"
        )
    return games


def read_games(path: str, pgn: Any, wanted: set[int], ends: list[int]) -> Iterator[tuple[int, Any]]:
    class StrictBuilder(pgn.GameBuilder):  # type: ignore[misc]
        def handle_error(self, error: Exception) -> None:
            raise ViewError(f"{path}: game {number}: {error}")

    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for number in itertools.takewhile(
            lambda n: all(n <= end for end in ends), itertools.count(1)
        ):
            if wanted and number not in wanted:
                if not pgn.skip_game(file):
                    return
            elif (game := pgn.read_game(file, Visitor=StrictBuilder)) is None:
                return
            elif game.next() is None and "FEN" not in game.headers:
                raise ViewError(f"{path}: game {number} has no move")
            else:
                yield number, game


def compose(panels: list[tuple[str, str]], request: Request) -> bytes:
    """A page with each board above its caption."""
    rows, columns = arrange(len(panels))
    width = columns * (BOARD + GAP) + GAP
    captions = [textwrap.wrap(caption, int(BOARD / (LETTER * FONT))) for _, caption in panels]
    title = textwrap.wrap(request.title or "", int(width / (LETTER * LINE)))
    top, row_height = GAP + len(title) * (LINE + 6), BOARD + GAP + LINE * max(map(len, captions))
    height = top + rows * row_height
    inches = request.figure_size or (width / 100, height / 100)
    request.check_dots(*inches)

    ElementTree.register_namespace("", SVG)
    page = ElementTree.Element(f"{{{SVG}}}svg", viewBox=f"0 0 {width} {height}")
    page.attrib.update(width=f"{inches[0]}in", height=f"{inches[1]}in")
    paper = {"x": "-1e4", "y": "-1e4", "width": "3e4", "height": "3e4", "fill": "white"}
    ElementTree.SubElement(page, f"{{{SVG}}}rect", paper)
    write(page, title, width / 2, GAP + 8, LINE)
    for index, ((drawing, _), caption) in enumerate(zip(panels, captions)):
        x, y = GAP + index % columns * (BOARD + GAP), top + index // columns * row_height
        board = ElementTree.fromstring(drawing)
        board.attrib.update(x=str(x), y=str(y))
        page.append(board)
        write(page, caption, x + BOARD / 2, y + BOARD + LINE, FONT)
    return bytes(ElementTree.tostring(page, "utf-8"))


def write(page: ElementTree.Element, lines: list[str], x: float, y: float, size: int) -> None:
    style = {"font-family": "sans-serif", "font-size": str(size), "text-anchor": "middle"}
    for index, line in enumerate(lines):
        place = {"x": str(x), "y": str(y + index * (size + 4))}
        ElementTree.SubElement(page, f"{{{SVG}}}text", style | place).text = line
