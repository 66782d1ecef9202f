"""Writes a scope's roster and directory, which `core/scopes.py` reads."""

import os
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.indexer import Indexer
from gemdocs_hooks.build.indexing.table_writer import Entries, write_table
from gemdocs_hooks.build.store.shelf import digest_of
from gemdocs_hooks.core import keys
from gemdocs_hooks.core.files import stamp
from gemdocs_hooks.core.records import SourceRecord
from gemdocs_hooks.search.routing import NAMING_WEIGHT

MOST_HOLDERS = 24
"""A term that more sources have says little, and so costs a hook no more than this."""
_NUMBER_BITS = 16


def write_roster(folder: str, records: list[SourceRecord]) -> str:
    """Gives its file's name, which is empty for no sources."""
    if not records:
        return ""
    entries = {key: json_bytes.dumps(value) for key, value in _roster_entries(folder, records)}
    name = f"{digest_of(entries[keys.ALL_SOURCES] + entries[keys.WATCHED])}.roster"
    if not os.path.exists(os.path.join(folder, name)):
        write_table(os.path.join(folder, name), [entries.items()])
    return name


def files_of(record: SourceRecord) -> list[str]:
    return [*record["segments"], *filter(None, [record["symbols"]])]


def _roster_entries(folder: str, records: list[SourceRecord]) -> Iterator[tuple[str, object]]:
    numbers = defaultdict(list)
    stamps: dict[str, str] = {}
    for number, record in enumerate(records):
        yield f"{keys.SOURCE}{number}", record
        for key in _name_keys(record):
            numbers[key].append(number)
        stamps |= {file: stamp(os.path.join(folder, file)) for file in files_of(record)}
    yield from numbers.items()
    yield keys.ALL_SOURCES, records
    summary = {
        "names": [record["name"] for record in records],
        "standings": [record["standing"] for record in records],
        "packages": [record["packages"] for record in records],
    }
    yield keys.SUMMARY, summary
    upkeep = [(record["name"], record["upkeep"]) for record in records if record["shelf"]]
    yield keys.WATCHED, {"stamps": stamps, "upkeep": upkeep}


def _name_keys(record: SourceRecord) -> set[str]:
    aliases = record["packages"] if record["standing"] == "installed" else []
    by_name = {keys.SOURCE_NAME + name for name in (record["name"], *aliases)}
    return by_name | {keys.IMPORT_NAME + name for name in record["import_names"]}


def write_directory(indexer: Indexer, records: list[SourceRecord]) -> str:
    """Gives its file's name. Scopes with the same segments share it."""
    if not any(record["segments"] for record in records):
        return ""
    content = [(record["segments"], record["names"], record["standing"]) for record in records]
    name = f"{digest_of(json_bytes.dumps(content))}.directory"
    path = os.path.join(indexer.folder, name)
    if indexer.rebuild or not os.path.exists(path):
        write_table(path, [_directory_entries(indexer, records)])
    return name


def _directory_entries(indexer: Indexer, records: list[SourceRecord]) -> Entries:
    holders: dict[str, list[int]] = defaultdict(list)
    for number, record in enumerate(records):
        for term, weight in _weights(indexer, record).items():
            holders[term].append(weight << _NUMBER_BITS | number)
    for term, found in holders.items():
        if len(found) > MOST_HOLDERS:
            found = sorted(found, reverse=True)[:MOST_HOLDERS]
        data = array("I", found).tobytes()
        yield term, array("H", data)[::2].tobytes() + data[2::4]


def _weights(indexer: Indexer, record: SourceRecord) -> dict[str, int]:
    weights: dict[str, int] = {}
    for file in reversed(record["segments"]):  # the base has seen more, so its weights stand
        telling = json_bytes.loads(zlib.decompress(indexer.read(file, keys.TELLING_TERMS)))
        weights |= telling["weights"]
        if record["standing"] in ("installed", "dependency"):
            weights |= {keys.SUBJECT + term: 1 for term in telling["subject"]}
    for name in record["names"] if record["segments"] else []:
        said = " ".join(name[-2:])
        weights[said] = NAMING_WEIGHT + min(weights.get(said, NAMING_WEIGHT), NAMING_WEIGHT - 1)
    return weights
