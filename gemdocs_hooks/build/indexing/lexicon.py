"""Compiles the data in `index/` into the table that `search/lexicon.py` reads."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.table_writer import write_table
from gemdocs_hooks.core import keys
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.search.forest import encode_forest
from gemdocs_hooks.search.lexicon import ENGLISH, TECHNOLOGY, encode_word
from gemdocs_hooks.search.stems import stem
from gemdocs_hooks.search.terms import terms
from gemdocs_hooks.search.vectors import DIMENSIONS

MOST_SYNONYMS = 5
_NO_VOTES = "0\t0\t0\t1"


def write_lexicon(path: str, data: Path) -> None:
    english = read_text(data / "model" / "english.txt").split()
    typed = read_text(data / "model" / "typed.txt").split()
    stems = {word: stem(word) for word in english + typed}
    batches = [
        _words(data, {stems[word] for word in english}),
        [(keys.STEM + word, found.encode()) for word, found in stems.items()],
        _translations(data / "vocabulary" / "languages.tsv"),
        _synonyms(data / "vocabulary" / "synonyms.tsv"),
        _neighbours(data / "model" / "neighbours.tsv"),
        _models(data / "model" / "models.json"),
    ]
    write_table(path, batches)


def read_vectors(model: Path) -> dict[str, bytes]:
    stored = (model / "vectors.bin").read_bytes()
    vocabulary = read_text(model / "vectors.txt").split()
    return {t: stored[at * DIMENSIONS : (at + 1) * DIMENSIONS] for at, t in enumerate(vocabulary)}


def _words(data: Path, english: set[str]) -> list[tuple[str, bytes]]:
    vectors = read_vectors(data / "model")
    kinds = dict.fromkeys(sorted(english), ENGLISH)
    for name in read_text(data / "vocabulary" / "technologies.txt").split():
        term = terms(name)[0]
        kinds[term] = kinds.get(term, 0) | TECHNOLOGY
    numbers = dict.fromkeys([*vectors, *kinds], _NO_VOTES)
    for row in read_text(data / "model" / "words.tsv").splitlines():
        term, _, numbers[term] = row.partition("\t")
    return [
        (term, _encoded(row, kinds.get(term, 0)) + vectors.get(term, b""))
        for term, row in numbers.items()
    ]


@cache  # the numbers are rounded, so most rows repeat another's
def _encoded(row: str, kinds: int) -> bytes:
    *votes, rarity = map(float, row.split("\t"))
    return encode_word(votes, rarity, kinds)


def _models(file: Path) -> Iterator[tuple[str, bytes]]:
    for name, model in json_bytes.loads(file.read_bytes()).items():
        if "trees" in model:
            yield keys.TREES + name, encode_forest(model.pop("trees"))
        yield keys.MODEL + name, json_bytes.dumps(model)


def _translations(file: Path) -> Iterator[tuple[str, bytes]]:
    for line in read_text(file).splitlines():
        english, _, forms = line.partition("\t")
        translation = " ".join(terms(english)).encode()
        for form in forms.split(" | "):
            yield keys.TRANSLATION + form, translation


def _neighbours(file: Path) -> Iterator[tuple[str, bytes]]:
    for line in read_text(file).splitlines():
        term, _, others = line.partition("\t")
        yield keys.NEIGHBOURS + term, others.encode()


def _synonyms(file: Path) -> Iterator[tuple[str, bytes]]:
    synonyms: dict[str, list[str]] = {}
    for line in read_text(file).splitlines():
        phrases, _, written = line.partition("\t")
        written_terms = terms(written)
        for said in map(terms, phrases.split(" | ")):
            found = synonyms.setdefault(" ".join(said), [])
            found += [term for term in written_terms if term not in found + said]
    for phrase, found in synonyms.items():
        yield keys.SYNONYMS + phrase, " ".join(found[:MOST_SYNONYMS]).encode()
