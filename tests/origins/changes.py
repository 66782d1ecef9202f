"""A refresh's report in a form that is short to compare: paths for ids, and skips apart."""

from typing import NamedTuple


class Skipped(NamedTuple):
    page: str
    cause: str


class Changes(NamedTuple):
    added: tuple = ()
    changed: tuple = ()
    removed: tuple = ()
    skipped: tuple = ()
    notes: tuple = ()
    error: str = ""


def by_path(report):
    skipped = []
    notes = []
    for note in report.notes:
        if note.startswith("Skipped "):
            skipped.append(Skipped(*note.removeprefix("Skipped ").split(": ", 1)))
        else:
            notes.append(note)
    paths = map(_paths, (report.added, report.changed, report.removed))
    return Changes(*paths, tuple(skipped), tuple(notes), report.error)


def _paths(ids):
    return tuple(id.partition("/")[2] for id in ids)
