"""Version constraints as Poetry writes them, in the standard form."""

import re

from packaging.specifiers import InvalidSpecifier, SpecifierSet

_SHORTHAND = re.compile(r"(?P<sign>[\^~])\s*(?P<version>(?P<numbers>\d{1,9}(?:\.\d{1,9})*)\S*)")


def pep_440(constraint: str) -> str:
    """Empty for any version, and for what has no such form, as `1.0 || 2.0`."""
    parts = [_standard(part.strip()) for part in constraint.split(",")]
    try:
        return str(SpecifierSet(",".join(parts)))
    except InvalidSpecifier:
        return ""


def _standard(part: str) -> str:
    """`^0.2.3` may change all after its first number that is not 0, and `~1.2.3` only the third."""
    found = _SHORTHAND.fullmatch(part)
    if not found:
        return f"=={part}" if part[:1].isdigit() else part
    numbers = list(map(int, found["numbers"].split(".")))
    fixed = numbers[:2]
    if found["sign"] == "^":
        count = next((at for at, number in enumerate(numbers, 1) if number), len(numbers))
        fixed = numbers[:count]
    fixed[-1] += 1
    return f">={found['version']},<{'.'.join(map(str, fixed))}"
