"""Compiles the data in `index/` into the table that `search/lexicon.py` reads."""

from functools import cache
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.table_writer import write_table
from gemdocs_hooks.core.files import read_text
from gemdocs_hooks.search.lexicon import MODELS_KEY, SYNONYM_PREFIX, TRANSLATION_PREFIX, encode_word
from gemdocs_hooks.search.terms import terms
from gemdocs_hooks.search.vectors import DIMENSIONS

MOST_SYNONYMS = 5


def write_lexicon(path: str, data: Path) -> None:
    model, vocabulary = data / "model", data / "vocabulary"
    stored = (model / "vectors.bin").read_bytes()
    vectors = {
        term: stored[at * DIMENSIONS : (at + 1) * DIMENSIONS]
        for at, term in enumerate(read_text(model / "vectors.txt").split())
    }
    technologies = {terms(name)[0] for name in read_text(vocabulary / "technologies.txt").split()}
    numbers = dict.fromkeys([*vectors, *sorted(technologies)], "0\t0\t1")
    numbers.update(row.partition("\t")[::2] for row in read_text(model / "words.tsv").splitlines())

    @cache  # the numbers are rounded, so most rows repeat another's
    def encoded(row: str, is_technology: bool) -> bytes:
        topical, asking, rarity = map(float, row.split("\t"))
        return encode_word(topical, asking, rarity, is_technology)

    entries = {
        term: encoded(row, term in technologies) + vectors.get(term, b"")
        for term, row in numbers.items()
    }
    for line in read_text(vocabulary / "languages.tsv").splitlines():
        english, _, forms = line.partition("\t")
        translation = " ".join(terms(english)).encode()
        for form in forms.split(" | "):
            entries.setdefault(TRANSLATION_PREFIX + form, translation)
    synonyms: dict[str, list[str]] = {}
    for line in read_text(vocabulary / "synonyms.tsv").splitlines():
        phrases, _, written = line.partition("\t")
        for said in map(terms, phrases.split(" | ")):
            found = synonyms.setdefault(SYNONYM_PREFIX + " ".join(said), [])
            found += [term for term in terms(written) if term not in found + said]
    entries |= {key: " ".join(found[:MOST_SYNONYMS]).encode() for key, found in synonyms.items()}
    models = json_bytes.loads((model / "models.json").read_bytes())
    entries |= {
        f"{MODELS_KEY} {kind}": json_bytes.dumps(g) for kind, g in models.pop("gates").items()
    }
    entries[MODELS_KEY] = json_bytes.dumps(models)
    write_table(path, [entries.items()])
