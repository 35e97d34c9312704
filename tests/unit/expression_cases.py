"""Prints seeded random expressions with Python's own values, for test_expression.c.

A line is x, y, z, the outcome and the expression, separated by tabs. Python parses and evaluates
the text. The only change to its syntax tree is a check on each result, for the language's faults.
"""

import ast
import math
import random
import sys
from collections import Counter

LIMIT = 2**127


class Fault(Exception):
    """Its text is a word of the message that the program must give."""


class TooSlow(Exception):
    """The case would take this script too long to factor."""


def checked(value):
    if not -LIMIT <= value < LIMIT:
        raise Fault("overflow")
    return int(value)


def power(base, exponent):
    if exponent < 0:
        raise Fault("negative power")
    if abs(base) > 1 and exponent > 128:
        raise Fault("overflow")
    return base**exponent


def at_least(least, n):
    if n < least:
        raise Fault("domain")
    return n


def factors(n):
    found, divisor, n = [], 2, at_least(1, n)
    while divisor * divisor <= n:
        if divisor > 20_000:
            raise TooSlow
        while n % divisor == 0:
            found.append(divisor)
            n //= divisor
        divisor += 1
    return found + [n] * (n > 1)


def digits(n):
    return map(int, str(at_least(0, +n)))


SINGLE = {
    "abs": abs,
    "isqrt": lambda n: math.isqrt(at_least(0, n)),
    "isprime": lambda n: n > 1 and factors(n) == [n],
    "divisors": lambda n: math.prod(e + 1 for e in Counter(factors(n)).values()),
    "sigma": lambda n: math.prod(
        (p ** (e + 1) - 1) // (p - 1) for p, e in Counter(factors(n)).items()
    ),
    "omega": lambda n: len(set(factors(n))),
    "bigomega": lambda n: len(factors(n)),
    "lpf": lambda n: min(factors(n), default=1),
    "gpf": lambda n: max(factors(n), default=1),
    "digitsum": lambda n: sum(digits(n)),
    "digitproduct": lambda n: math.prod(digits(n)),
}
SEVERAL = {"min": min, "max": max, "gcd": math.gcd}
SIGNS = "+ - * // % + - * // % ** < <= > >= == != and or".split()  # noqa: SIM905


class Checks(ast.NodeTransformer):
    def visit(self, node):
        self.generic_visit(node)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
            node = ast.Call(ast.Name("power", ast.Load()), [node.left, node.right], [])
        if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Call, ast.Compare)):
            node = ast.Call(ast.Name("checked", ast.Load()), [node], [])
        return node


def number(rng):
    if rng.random() < 0.1:
        return 2 ** rng.choice([31, 32, 63, 64, 126]) + rng.randint(-2, 2)
    return rng.getrandbits(rng.choice([1, 2, 3, 3, 4, 4, 8, 20, 28, 64, 127]))


def expression(rng, depth):
    """Brackets are left to chance, so that precedence is Python's business."""
    form = rng.random() if depth else 0
    if form < 0.15:
        return rng.choice(["x", "y", "z", "True", str(number(rng)), f"{number(rng):_}"])
    a, b, c = (expression(rng, depth - 1) for _ in range(3))
    if form < 0.6:
        sign = rng.choice(SIGNS)
        space = " " if sign.isalpha() else rng.choice(["", " ", "  "])
        return f"{a}{space}{sign}{space}{b}"
    if form < 0.8:
        return rng.choice(
            [f"({a})", f"({a})", f"-{a}", f"+{a}", f"not {a}", f"{a} if {b} else {c}"]
        )
    if form < 0.93:
        return f"{rng.choice(list(SINGLE))}({a})"
    return f"{rng.choice(list(SEVERAL))}({rng.choice([f'{a}, {b}', f'{a},{b},{c}', f'{a},{b},'])})"


def outcome(text, values):
    try:
        tree = ast.fix_missing_locations(Checks().visit(ast.parse(text, mode="eval")))
        names = {**SINGLE, **SEVERAL, **values, "checked": checked, "power": power}
        return f"={int(eval(compile(tree, 'case', 'eval'), names))}"
    except SyntaxError:
        return "syntax error"
    except ZeroDivisionError:
        return "division by zero"
    except Fault as fault:
        return str(fault)


def main(count):
    rng = random.Random(17)
    while count:
        text = expression(rng, rng.randint(1, 4))
        values = {name: max(-LIMIT, rng.choice([1, 1, ~0]) * number(rng) - 1) for name in "xyz"}
        try:
            if len(text) <= 1000:
                print(*values.values(), outcome(text, values), text, sep="\t")
                count -= 1
        except TooSlow:
            pass


main(int(sys.argv[1]))
