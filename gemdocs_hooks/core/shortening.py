"""Cuts text at the end of a word. Importing `textwrap` would take a hook too long."""


def shortened(text: str, size: int, mark: str = " …") -> str:
    """The mark comes on top of `size`."""
    return text if len(text) <= size else text[:size].rpartition(" ")[0] + mark


def short_line(text: str, size: int) -> str:
    return shortened(" ".join(text.split()), size)
