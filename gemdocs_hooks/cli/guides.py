"""`add --detect`: offers the guides of a project's dependencies, and adds those chosen."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from gemdocs_hooks import api
from gemdocs_hooks.api.guides import FEWEST_PAGES, add_guide
from gemdocs_hooks.cli.output import change_lines, columns, counted, say_aside, show
from gemdocs_hooks.core.reports import SourceChanges

if TYPE_CHECKING:
    from gemdocs_hooks.build.ecosystems.guides import GuideOffer


def add_detected(chosen: list[str], as_json: bool, options: dict[str, Any]) -> None:
    found = api.detect_sources()
    if not chosen:
        show(found, as_json, offer_lines(found))
        chosen = _ask_which() if found and not as_json else []
    added = [add_guide(offer, options) for offer in _picked(found, chosen)]
    if added:
        _show_added(added, as_json)


def _show_added(added: list[SourceChanges], as_json: bool) -> None:
    lines: list[str] = []
    errors = []
    for changes in added:
        if changes.error:
            errors.append(f"{changes.name}: {changes.error}")
        else:
            lines += change_lines(changes)
    show(added, as_json, lines)
    if errors:
        raise click.ClickException("\n".join(errors))


def offer_lines(found: "list[GuideOffer]") -> Iterable[str]:
    rows = []
    for number, offer in enumerate(found, 1):
        # The size of a location shows only once it is fetched.
        size = f"ships {counted(offer.pages, 'page')}" if offer.pages >= FEWEST_PAGES else ""
        rows.append((number, offer.name, offer.version, offer.location, size))
    return columns(rows) if rows else ["No installed dependency leads to a guide."]


def _picked(found: "list[GuideOffer]", chosen: list[str]) -> "list[GuideOffer]":
    by_name: dict[str, GuideOffer] = {}
    for number, offer in enumerate(found, 1):
        by_name |= dict.fromkeys((str(number), offer.name.lower(), offer.source_name), offer)
    chosen = [name.lower() for name in chosen]
    if strange := [name for name in chosen if name not in (*by_name, "all")]:
        raise click.UsageError(
            f"{strange[0]!r} is not a dependency here that has a guide. "
            "For other docs, give a NAME and a LOCATION, as in `add notes ./docs`."
        )
    return found if "all" in chosen else [by_name[name] for name in chosen]


def _ask_which() -> list[str]:
    try:
        answer: str = click.prompt(
            "Add which? (numbers, names or all)", "", show_default=False, err=True
        )
    except click.Abort:
        say_aside("\nNothing was added. Name the ones to add after --detect, or give `all`.")
        return []
    return answer.replace(",", " ").split()
