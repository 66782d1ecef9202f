"""Reads what a doc says of each parameter."""

_OF_OTHER_LISTS = ("**Return", "**Yield", "**Raise", "**Throw", "**Warn", "**See", "**Method")
_DASHES = " -- "


def listed_parameters(texts: list[str]) -> dict[str, tuple[int, str]]:
    """By name: which of a doc's passages has its item, and what that says."""
    found: dict[str, tuple[int, str]] = {}
    is_of_parameters = True
    for number, text in enumerate(texts):
        for item in f"\n{text}".replace("\n**", "\n- **").split("\n- ")[1:]:
            if item.startswith("**"):
                is_of_parameters = not item.startswith(_OF_OTHER_LISTS)
            elif is_of_parameters and item.startswith("`"):
                names, said = _names_and_doc(item)
                found |= dict.fromkeys(names, (number, said))
        found |= {name: (number, said) for name, said in _after_dashes(text).items()}
    return found


def _names_and_doc(item: str) -> tuple[list[str], str]:
    names, _, said = item[1:].replace("`, `", ", ").partition("`")
    first, *paragraphs = said.split("\n\n")
    own = [first, *[text for text in paragraphs if text.startswith(" ")]]
    plain_names = [name.lstrip("*") for name in names.split(", ")]
    return list(filter(str.isidentifier, plain_names)), "\n\n".join(own).lstrip(": ").rstrip()


def _after_dashes(text: str) -> dict[str, str]:
    """For the form `size -- How large it is.`, whose lines have been joined."""
    pieces = text.split(_DASHES)
    found = {}
    for before, after in zip(pieces, pieces[1:], strict=False):  # noqa: RUF007
        earlier, _, name = before.replace("\n", " ").rpartition(" ")
        if name.isidentifier() and earlier[-1:] in ".)* ":
            found[name] = after if after is pieces[-1] else after.rpartition(" ")[0]
    return found
