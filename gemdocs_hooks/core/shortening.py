"""Measures text, and cuts it short. Importing `textwrap` would take a hook too long."""

LONGEST_NOTICE = 100


def received_size(text: str) -> int:
    """The host turns each angle bracket into four characters."""
    return len(text) + 3 * (text.count("<") + text.count(">"))


def shortened(text: str, size: int, mark: str = " …") -> str:
    """At the end of a word. The mark comes on top of `size`."""
    return text if len(text) <= size else text[:size].rpartition(" ")[0] + mark


def short_line(text: str, size: int) -> str:
    return shortened(" ".join(text.split()), size)


def cut_for_notice(text: str, others: int) -> str:
    if len(text) >= LONGEST_NOTICE:
        text = text[:LONGEST_NOTICE] + "…"
    return f"{text} and {others} more" if others else text
