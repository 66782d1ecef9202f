"""What makes a measurement safe: weights bound by name, an honest stamp, and held-out prompts."""

import os
import subprocess
import sys

import pytest

from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.retrieval import retrieve
from tests.support.copies import copy_of_gemdocs
from training import data

STAMP = "from gemdocs_hooks.core.build_stamp import gemdocs_stamp as s; print(s())"


@pytest.fixture
def verdict(index):
    return retrieve(index, Need("how do I restore a checkpoint?")).verdicts[0]


def test_the_order_of_features_does_not_matter(index, verdict):
    models, signals = index.lexicon.models, verdict.signals
    backwards = dict(reversed(signals.items()))
    assert models.evaluate("cli forest", backwards) == models.evaluate("cli forest", signals)
    rows = [hit.features for hit in verdict.hits]
    turned = [dict(reversed(row.items())) for row in rows]
    assert models.evaluate_all("cli ranker", turned) == pytest.approx(
        models.evaluate_all("cli ranker", rows)
    )


def test_a_feature_that_was_not_fitted_or_is_gone_is_refused(index, verdict):
    models = index.lexicon.models
    with pytest.raises(GemdocsError, match="always_zero"):
        models.evaluate("cli forest", {"always_zero": 0.0} | verdict.signals)
    del verdict.hits[0].features["pairs"]
    with pytest.raises(GemdocsError, match="pairs"):
        models.evaluate_all("cli ranker", [verdict.hits[0].features])


@pytest.mark.parametrize("file", ["index/vocabulary/synonyms.tsv", "gemdocs_hooks/search/stems.py"])
def test_the_stamp_follows_content_and_not_sizes_times_or_places(tmp_path, file):
    def stamp(copy):
        return subprocess.check_output([sys.executable, "-S", "-c", STAMP], cwd=copy)

    one, other = copy_of_gemdocs(tmp_path / "one"), copy_of_gemdocs(tmp_path / "other")
    before, status = stamp(one), (one / file).stat()
    assert stamp(other) == before
    (one / file).write_bytes((one / file).read_bytes().replace(b"setting", b"sitting"))
    os.utime(one / file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert stamp(one) != before


def test_no_held_out_prompt_stands_in_the_training_data():
    cases = data.written_cases() + data.phrasings() + data.edits()
    trained = {data.plain_prompt(case.prompt) for case in cases}
    for file in data.held_out_files():
        shared = trained.intersection(map(data.plain_prompt, data.prompts_in(file)))
        assert len(shared) == 0, file.name  # only the count: a sealed prompt is never shown
