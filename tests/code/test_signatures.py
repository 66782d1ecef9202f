import pytest

from gemdocs_hooks.code.signatures import declarations_of
from gemdocs_hooks.core.symbols import Symbol

CASES = {
    "commas in brackets": (
        "def fire(pot: dict[str, int], *, cone: tuple[int, int] = (1, 2)) -> dict[str, int]",
        None,
        ["pot: dict[str, int]", "cone: tuple[int, int] = (1, 2)"],
    ),
    "a function as the result": (
        "function fire(done?: (a: A, b: B) => void): (pot: Pot, cone: number) => void",
        None,
        ["done?: (a: A, b: B) => void"],
    ),
    "a constructor on a later line": (
        "class Kiln<A, B>\nconstructor(size?: number)\nconstructor(name: string)",
        None,
        ["size?: number"],
    ),
    "a signature that is cut": ("def fire(pot, cone: list[…", None, ["pot", "cone: list[…"]),
    "a decorator's words": ("def fire(pot, cone=6)", ["pot", "cone", "warn"], ["pot", "cone=6"]),
    "keywords that are passed on": ("def fire(pot, **more)", ["pot", "cone"], ["pot", "cone"]),
    "an inherited constructor": ("class Kiln(Oven)", ["size"], ["size"]),
    "no call": ("LIMIT: int = 3", None, []),
}


@pytest.mark.parametrize(("signature", "parameters", "expected"), CASES.values(), ids=CASES)
def test_parameters_are_given_as_they_are_declared(signature, parameters, expected):
    symbol = Symbol("kiln.fire", "function")
    symbol.signature = signature
    symbol.parameters = parameters
    assert list(declarations_of(symbol).values()) == expected
