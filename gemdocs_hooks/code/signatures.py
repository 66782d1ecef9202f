"""Reads the parameters out of a symbol's signature, which has a line for each overload."""

from gemdocs_hooks.core.symbols import Symbol


def declarations_of(symbol: Symbol) -> dict[str, str]:
    """Each parameter as it is declared, by name. One that is passed on has only its name."""
    overloads = [line for line in symbol.signature.split("\n") if "(" in line]
    declared = _declarations(overloads[0]) if overloads else {}
    names = symbol.parameters or list(declared)
    if not declared.keys() >= set(names):
        names = _without_guesses(names, symbol.signature)
    return {name: declared.get(name, name) for name in names}


def _without_guesses(names: list[str], signature: str) -> list[str]:
    """A symbol's `parameters` also hold the words that only its decorator may take."""
    declared = _all_declared(signature)
    # A class that inherits its constructor declares none: its brackets hold its bases.
    return [name for name in names if name in declared] or names


def _all_declared(signature: str) -> set[str]:
    """Empty unless it is Python's, and spells out every parameter."""
    names: set[str] = set()
    if signature.startswith(("def ", "async def ", "class ")) and "**" not in signature:
        for overload in signature.split("\n"):
            names.update(_declarations(overload))
    return names


def _declarations(overload: str) -> dict[str, str]:
    declared: dict[str, str] = {}
    for declaration in _split(overload.partition("(")[2]):
        name = declaration.partition(":")[0].partition("=")[0].strip("? ")
        if name.isidentifier():
            declared.setdefault(name, declaration)
    return declared


def _split(rest: str) -> list[str]:
    """`rest` starts inside the list of parameters. Only a comma outside brackets ends one."""
    declarations: list[str] = []
    depth = 0
    for piece in rest.split(", "):
        own = _up_to_the_end(piece, depth) if ")" in piece else piece
        if depth > 0:
            declarations[-1] += f", {own}"
        else:
            declarations.append(own)
        if own != piece:
            break
        depth += _brackets_opened(piece)
    return declarations


def _up_to_the_end(piece: str, depth: int) -> str:
    """Without the bracket that closes the list, and the result's type after it."""
    at = piece.find(")")
    while at >= 0 and depth + _brackets_opened(piece[:at]) > 0:
        at = piece.find(")", at + 1)
    return piece[:at] if at >= 0 else piece


def _brackets_opened(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
