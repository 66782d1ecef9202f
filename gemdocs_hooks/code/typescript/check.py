"""The entry point. Each step loads the next only if there is work for it, since a hook waits."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gemdocs_hooks.code.misuse import Additions, Misuse, TableFinder

MOST_CHARACTERS = 500_000
"""A longer file is a bundle or is generated, and is not checked."""
_LONGEST_PATH = 250


def misuses(
    text: str, path: str, table_for: "TableFinder", additions: "Additions" = set
) -> "list[Misuse]":
    """By line. `path` is absolute. A file that does not parse has none."""
    if len(text) > MOST_CHARACTERS or not any(map(table_for, _import_paths(text))):
        return []
    from gemdocs_hooks.code.typescript.source import WrittenFile
    from gemdocs_hooks.code.typescript.suspects import find_suspects
    from gemdocs_hooks.code.typescript.values import Values

    source = WrittenFile(text, path)
    if source.root.has_error:
        return []
    values = Values(source, table_for)
    try:
        suspects = find_suspects(values)
        if not suspects:
            return []
        from gemdocs_hooks.code.typescript.verdicts import proven_misuses

        return proven_misuses(suspects, values, additions)
    except RecursionError:  # a chain of hundreds of calls
        return []


def _import_paths(text: str) -> "Iterator[str]":
    """Each package that the text may import. It can name too many, but not too few."""
    for word in ("from", "import", "require"):
        at = text.find(word)
        while at >= 0:
            at += len(word)
            rest = text[at : at + _LONGEST_PATH].lstrip("( \t\r\n")
            if rest.startswith(("'", '"')) and not rest.startswith(".", 1):
                yield rest[1:].partition(rest[0])[0]
            at = text.find(word, at)
