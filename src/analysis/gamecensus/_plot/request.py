"""What the user asked of a picture."""

from __future__ import annotations

from dataclasses import dataclass

MAX_DOTS = 20_000


class ViewError(ValueError):
    """What was asked for cannot be drawn."""


@dataclass(frozen=True)
class Request:
    """The keys and options of `gamecensus plot`, which has checked and normalised them."""

    path: str
    table: str = ""
    column: str = ""
    where: tuple[str, ...] = ()
    to: int | None = None
    title: str | None = None
    figure_size: tuple[float, float] | None = None  # in inches
    dpi: int = 130
    together: bool = False

    def check_dots(self, width: float, height: float) -> None:
        """Refuses a picture of this size in inches if it would have too many dots."""
        if max(width, height) * self.dpi > MAX_DOTS:
            raise ViewError(
                f"{width:.3g} by {height:.3g} inches at {self.dpi} dpi is past the limit of "
                f"{MAX_DOTS:,} dots a side: lower --dpi or --figure-size"
            )
