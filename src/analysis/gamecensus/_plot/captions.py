"""Words for a configuration, from the key columns of its line of the summary."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._result import Table

LAST_KEYS = ("size", "visits")
# Values that nearly every job has, and that a title can do without.
USUAL = {"pieces": 1, "start": 1, "visits": 1, "stop": "all", "choose": "label"}


def key_names(summary: Table) -> list[str]:
    """The columns that say what was computed: those after `config`, up to the first finding."""
    names = list(summary)
    return names[1 : next(names.index(last) for last in LAST_KEYS if last in names) + 1]


def split_keys(summary: Table, configs: Any) -> tuple[dict[str, Any], list[str]]:
    """The keys that these configurations share, with their values, and those that differ."""
    shared, differing = {}, []
    for name in key_names(summary):
        values = summary[name][configs]
        if np.all(values == values[0]):
            shared[name] = values[0]
        else:
            differing.append(name)
    return shared, differing


def caption(keys: dict[str, Any]) -> str:
    keys = dict(keys)
    if keys.get("game", "custom") != "custom":
        for implied in ("x_moves", "y_moves", "diagonal"):
            keys.pop(implied, None)
    words = []
    for name, value in keys.items():
        if name == "leaper_m" and "leaper_n" in keys:
            words.append(f"leaper {value}:{keys['leaper_n']}")
        elif name in ("game", "play", "board"):
            words.append(f"{value} {name}")
        elif (name != "leaper_n" or "leaper_m" not in keys) and value != -1:
            words.append(f"{name} = {value}")
    return ", ".join(words)


def title(subject: str, shared: dict[str, Any]) -> str:
    notable = {name: value for name, value in shared.items() if str(USUAL.get(name)) != str(value)}
    return ": ".join(filter(None, [subject, caption(notable)]))
