"""Warnings and errors that several calls give."""

from collections.abc import Iterable

from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError


def warn(message: str) -> None:
    """Unless the caller has set up logging, this goes to stderr."""
    import logging

    from gemdocs_hooks.core.safety import visible, without_passwords

    logging.getLogger("gemdocs").warning(visible(without_passwords(message)))


def one_or_more(texts: Iterable[str]) -> list[str]:
    """A lone string is one item, not its letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def unknown(what: str, wanted: str, choices: Iterable[str], listing: str) -> GemdocsError:
    """The error for a name that does not exist, with the nearest ones that do."""
    from rapidfuzz import fuzz, process, utils

    near = process.extract(
        wanted[:200], list(choices), scorer=fuzz.WRatio, processor=utils.default_process,
        score_cutoff=60, limit=20,
    )  # fmt: skip
    near.sort(key=lambda match: (-match[1], -fuzz.ratio(wanted, match[0])))
    guess = f"Did you mean {' or '.join(repr(name) for name, *_ in near[:3])}? " if near else ""
    return GemdocsError(
        f"There is no {what} {wanted[:200]!r}.", f"{guess}See {paths.command(listing)}."
    )
