"""Words for columns, for configurations, and for the rows that a picture leaves out."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from .view import View, length

# The columns of a summary that are no keys.
FINDINGS = "config terms last largest status first_trapped count kept formula differs_x differs_y"
# The keys that hold rules, which the summary does not repeat.
RULES = {
    "prefer": "choosing by {}",
    "allow": "leaping only if {}",
    "move": "moves with {}",
    "terminal": "no move if {}",
    "only": "only where {}",
}
# Values that nearly every job has, and that a title can do without.
USUAL = {
    "pieces": 1,
    "start": 1,
    "visits": 1,
    "stop": "all",
    "choose": "label",
    "p": 0,
    "blocks": 0,
}

# What an axis calls a column, where its name will not do.
WORDS = {
    "blocks": "options that may be blocked",
    "config": "configuration",
    "count": "P-positions",
    "differs_x": "heap x of the first dispute",
    "differs_y": "heap y of the first dispute",
    "first_trapped": "first piece to be trapped",
    "height": "bound on heap x",
    "k": "modulus K",
    "kept": "P-positions kept",
    "largest": "largest square",
    "last": "last square",
    "leaper_m": "m of the leaper m:n",
    "leaper_n": "n of the leaper m:n",
    "p": "parameter p",
    "pieces": "number of pieces",
    "s": "parameter s",
    "size": "bound on the heaps",
    "start": "starting square",
    "t": "parameter t",
    "visits": "visits to a square",
    "x_moves": "amounts taken from x",
    "y_moves": "amounts taken from y",
}
# How a caption gives a column's value, where "name = value" will not do.
PHRASES = {
    "blocks": "blocking {}",
    "board": "{} board",
    "choose": "least {} first",
    "config": "configuration {}",
    "diagonal": "{} diagonal",
    "game": "{} game",
    "height": "x below {}",
    "k": "K = {}",
    "leaper": "leaper {}",
    "leaper_m": "leaper {}:n",
    "leaper_n": "leaper m:{}",
    "piece": "piece {}",
    "pieces": "{} pieces",
    "play": "{} play",
    "size": "heaps below {}",
    "start": "start on {}",
    "status": "status {}",
    "stop": "stop when {} trapped",
    "visits": "{} visits",
    "x_moves": "{} amounts from x",
    "y_moves": "{} amounts from y",
}
SPELLINGS = {
    "1 pieces": "1 piece",
    "1 visits": "1 visit",
    "any amounts from x": "any amount from x",
    "any amounts from y": "any amount from y",
    "least euclid first": "nearest by Euclidean distance",
    "least max first": "nearest by king's distance",
    "least taxicab first": "nearest by taxicab distance",
    "st game": "(s,t)-Wythoff game",
    "stop when first trapped": "until one is trapped",
    "stop when all trapped": "until all are trapped",
}
ROWS = {
    "summary": "configurations",
    "divide": "first moves",
    "counts": "depths",
    "grundy": "positions",
    "positions": "P-positions",
    "path": "terms",
    "trails": "terms",
}
MOST_LISTED = 4


def words(column: str) -> str:
    """An expression stays as it was written, but for the sides of a leaper."""
    return WORDS.get(column) or re.sub(r"\bleaper_([mn])\b", r"\1", column)


def phrase(column: str, value: Any) -> str:
    text = PHRASES.get(column, words(column).removeprefix("parameter ") + " = {}").format(value)
    return SPELLINGS.get(text, text).replace("misere", "misère")


def split_keys(view: View) -> tuple[dict[str, Any], list[str]]:
    """The keys that the view's configurations share, with their values, and those that differ."""
    configs = np.unique(view.rows["config"])
    keys = {name: view.summary[name][configs] for name in view.summary}
    unneeded = FINDINGS.split()
    if "leaper" in keys:  # its two sides say the same, unless it is a compound
        unneeded += ["leaper_m", "leaper_n"] if -1 in keys["leaper_m"] else ["leaper"]
    keys = {name: values for name, values in keys.items() if name not in unneeded}
    shared = {name: values[0] for name, values in keys.items() if np.all(values == values[0])}
    return shared, [name for name in keys if name not in shared]


def caption(keys: dict[str, Any], shared: dict[str, Any]) -> str:
    """Describes `keys`. The `shared` ones only complete a leaper's name."""
    known, phrases = shared | keys, {}
    for name, value in keys.items():
        if name in ("leaper_m", "leaper_n"):
            sides = f"{known.get('leaper_m', 'm')}:{known.get('leaper_n', 'n')}"
            phrases["leaper"] = phrase("leaper", sides)
        elif name in ("x_moves", "y_moves", "diagonal") and known.get("game", "custom") != "custom":
            continue
        elif value != -1 or name == "p":
            phrases[name] = phrase(name, value)
    return ", ".join(phrases.values())


def title(subject: str, view: View, shared: dict[str, Any]) -> str:
    job = view.result.job
    rules = {name: job[name] for name in RULES if name in job}
    usual = USUAL | {"height": shared.get("size")}
    if "move" in rules:  # the rule says what the game is, and need not use s or t
        read = re.findall(r"\w+", " ".join(rules.values()))
        usual |= {name: shared.get(name) for name in ("game", "s", "t") if name not in read}
    notable = {name: value for name, value in shared.items() if str(usual.get(name)) != str(value)}
    parts = [caption(notable, shared), *(RULES[name].format(words(rules[name])) for name in rules)]
    return ": ".join(filter(None, [subject, ", ".join(filter(None, parts))]))


def omissions(view: View) -> str:
    """Says what `where` kept and left out, unless it kept everything."""
    if not view.left_out.any():
        return ""
    kept = [phrase(name, " or ".join(values)) for name, values in view.conditions.items()]
    count = f"{view.left_out.sum():,} of {length(view.stored):,} {ROWS.get(view.table, view.table)}"
    others = []
    for name in view.conditions:
        values = view.stored_values(name)
        if 0 < len(absent := np.setdiff1d(values, values[~view.left_out])) <= MOST_LISTED:
            others.append(phrase(name, " or ".join(map(str, absent))))
    among = f" ({'; '.join(others)})" if others else ""
    return f"Only {', '.join([*kept, *map(words, view.expressions)])}. Left out: {count}{among}"
