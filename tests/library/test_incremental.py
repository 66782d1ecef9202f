"""A base segment with a small one beside it answers as a full build does."""

import random

import pytest

from gemdocs_hooks import api
from gemdocs_hooks.build.indexing.indexer import SMALLEST_BASE
from tests.library.support import segments_of
from tests.support.user import write_files


def word(number):
    return "zq" + "".join("bdfgjkmnpv"[int(digit)] * 2 for digit in f"{number:03}")


def page(number):
    return f"# Page {number}\n\nAbout {word(number)}.\n\n## More\n\nShared sawdust {number}.\n"


def segments():
    return segments_of("kiln")


def answers(numbers):
    pages = api.list_documents("kiln")
    return (
        [(p.id, p.title, p.url, p.tags, p.content_hash) for p in pages],
        [api.get_document_content(p.id).markdown for p in pages],
        {n: [(r.id, r.markdown) for r in api.search(word(n), 1)] for n in numbers},
        sorted((r.id, r.markdown) for r in api.search("sawdust", 1000)),
        [anchor for anchor in api.audit().dead_anchors if anchor.startswith("kiln")],
    )


@pytest.fixture
def folder(home):
    files = {f"p{n:03}.md": page(n) for n in range(SMALLEST_BASE + 10)}
    write_files(home, {"asks.tsv": "p001\tMore\tand then\np002\tLater\tafterwards\n"})
    api.add_source("kiln", write_files(home / "big", files), phrasings=home / "asks.tsv")
    return home / "big"


@pytest.mark.parametrize("seed", range(2))
def test_adds_edits_removals_copies_and_moves_match_a_full_build(folder, seed):
    chance, [base], touched = random.Random(seed), segments(), set()
    steps = ["add", "edit", "remove", "copy", "move", "remove the original", "label"]
    for fresh, step in enumerate(chance.sample(steps, len(steps)), 900):
        number = chance.choice(sorted(set(range(3, SMALLEST_BASE)) - touched))
        file, touched = folder / f"p{number:03}.md", touched | {number, fresh}
        if step in ("copy", "move", "remove the original"):
            (folder / f"{chance.choice('az')}{fresh}.md").write_text(file.read_text())
        if step == "remove the original":
            api.sync()
        if step in ("remove", "move", "remove the original"):
            file.unlink()
        if step in ("add", "edit"):
            (file if step == "edit" else folder / f"new{fresh}.md").write_text(page(fresh))
        if step == "label":
            api.label_page(f"kiln/{file.stem}", tags=["mine"])
        api.sync()
        assert segments()[0] == base and len(segments()) == 2 and api.verify().problems == []
    incremental = answers(touched)
    api.reindex()
    assert len(segments()) == 1 and answers(touched) == incremental


def test_an_edit_mends_or_breaks_a_phrasings_anchor(folder):
    write_files(
        folder, {"p002.md": page(2).replace("More", "Later"), "p001.md": "# One\n\nBare.\n"}
    )
    api.sync()
    assert answers([])[-1] == ["kiln/p001: More"]


def test_a_lone_removal_an_undone_edit_and_many_edits(folder):
    [base] = segments()
    (folder / "p007.md").unlink()
    api.sync()
    assert len(segments()) == 2 and "kiln/p007" not in [r.id for r in api.search(word(7))]
    write_files(folder, {"p007.md": page(7)})
    api.sync()
    assert segments() == [base]
    write_files(folder, {f"p{n:03}.md": page(n + 500) for n in range(30)})
    api.sync()
    assert len(segments()) == 1 and segments() != [base]
