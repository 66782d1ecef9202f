"""The fast ranker against plain arithmetic."""

import math
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemdocs_hooks.build.indexing import weighing
from gemdocs_hooks.build.indexing.jobs import Job
from gemdocs_hooks.build.indexing.segment import POSTINGS_READ, write_segment
from gemdocs_hooks.build.indexing.share import halved
from gemdocs_hooks.build.store.shelf import Page
from gemdocs_hooks.core.cards import LEVELS, VECTOR_SIZE, Card, encode_card
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.prompt_words import WordReader
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import rank
from gemdocs_hooks.search.vectors import DIMENSIONS, cosine, narrow, widen
from gemdocs_hooks.search.wanted import UNSEEN_PASSAGES, Wanted

# Nonsense, so that no synonym, stem or count of ordinary talk plays a part.
WORDS = ["blorp", "crung", "dwarp", "florn", "grelk", "plonk0", "snurf", "trewk"]
words = st.lists(st.sampled_from(WORDS), min_size=1, max_size=30)
pages = st.lists(st.tuples(st.sampled_from(WORDS), words), min_size=1, max_size=12)
vectors = st.binary(min_size=DIMENSIONS, max_size=DIMENSIONS)


def indexed(folder, lexicon, pages):
    jobs = []
    for number, (heading, text) in enumerate(pages):
        file = Path(folder, f"{number}.md")
        file.write_text(f"# {heading}\n\n{' '.join(text)}\n")
        jobs.append(Job(Page(str(number)), str(file), signature=str(number)))
    summary = {"phrasings": False, "first": 0, "replaced": []}
    write_segment(os.path.join(folder, "one"), jobs, lexicon.table.path, summary)
    record = {"name": "test", "segments": ["one"], "symbols": "", "names": [], "model": "library"}
    return Segments(folder, record)


def wanted_from(source, lexicon, text):
    reader = WordReader(lexicon, lambda term: True, None, list)
    return Wanted(Query([(text, True)], lexicon, reader), source)


def page_of(source, id):
    return int(source.page(source.card(id).page)["path"])


def plain_bm25f(pages, query):
    scores = {}
    for word in set(query):
        holders = [n for n, (heading, text) in enumerate(pages) if word in (heading, *text)]
        idf = math.log(1 + (len(pages) - len(holders) + UNSEEN_PASSAGES) / (len(holders) + 0.5))
        for number in holders:
            heading, text = pages[number]
            length = 0.5 + 0.5 * len(text) / weighing.USUAL_TERMS
            weight = text.count(word) / length + weighing.HEADING_WEIGHT * (word == heading)
            scores[number] = scores.get(number, 0) + idf * weight / (weight + weighing.SATURATION)
    return scores


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(pages=pages, query=words)
def test_keyword_scores_are_bm25f(index, pages, query):
    with tempfile.TemporaryDirectory() as folder:
        source = indexed(folder, index.lexicon, pages)
        wanted = wanted_from(source, index.lexicon, " ".join(query))
        wanted.weights = dict.fromkeys(wanted.weights, 1.0)
        scores = {page_of(source, id): score for id, score in wanted.keyword_scores(0).items()}
        source.close()
    assert scores == pytest.approx(plain_bm25f(pages, query), rel=0.03)


def test_a_hook_reads_the_weightiest_postings_and_a_search_reads_all(index, tmp_path):
    pages = [("crung", ["blorp", f"n{n}"]) for n in range(2 * POSTINGS_READ)]
    source = indexed(str(tmp_path), index.lexicon, [*pages, ("blorp", ["blorp"] * 5)])
    wanted = wanted_from(source, index.lexicon, "blorp")
    assert len(wanted.keyword_scores(further=0)) == POSTINGS_READ
    assert len(wanted.keyword_scores(further=len(pages))) == len(pages) + 1
    assert page_of(source, rank(wanted)[0].id) == len(pages)


def test_a_repeated_passage_counts_once_unless_it_is_short_and_headed_differently(index, tmp_path):
    pages = [(heading, ["blorp", "crung"] * 20) for heading in WORDS]
    pages += [(heading, ["blorp", "florn"]) for heading in ("snurf", "snurf", "trewk")]
    source = indexed(str(tmp_path), index.lexicon, pages)
    assert len(rank(wanted_from(source, index.lexicon, "blorp"))) == 3


@given(st.lists(st.tuples(vectors, st.integers(1, 63)), min_size=1, max_size=8), vectors)
def test_packed_vectors_agree_with_plain_arithmetic(weighted, other):
    total = [
        sum((vector[d] - 128) * weight for vector, weight in weighted) for d in range(DIMENSIONS)
    ]
    plain = [byte - 128 for byte in other]
    if any(total) and any(plain):
        expected = (
            math.fsum(map(int.__mul__, total, plain)) / math.hypot(*total) / math.hypot(*plain)
        )
        packed = narrow(sum(widen(vector) * weight for vector, weight in weighted))
        assert cosine(tuple(packed), narrow(widen(other))) == pytest.approx(expected, abs=0.06)


@given(st.lists(st.integers(90, 165), min_size=VECTOR_SIZE, max_size=VECTOR_SIZE))
def test_a_symbols_card_keeps_each_number_of_its_vector_at_the_nearest_level(numbers):
    traits = (0, 0, 0, 0, 0, 0, True, 0, 0, 0, 0)
    card = Card(encode_card(1, traits, halved(bytes(numbers)), "Kiln.fire", ["a", "b", "c", ""]))
    assert (card.name, card.heading, card.text) == ("Kiln.fire", "a", "c")
    for number, kept in zip(numbers, card.vector, strict=True):
        assert abs(kept - number) == min(abs(level - number) for level in LEVELS)
