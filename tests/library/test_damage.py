"""A damaged index or shelf is never served, costs only its own source, and heals."""

import os

import pytest

from gemdocs_hooks import api
from gemdocs_hooks.core import manifest
from tests.library.support import (
    KILN_IDS,
    contents,
    ids,
    injected,
    next_start,
    segments_of,
    shelf,
    stored_file,
)
from tests.support.user import write_files


def segment(user, name="kiln"):
    return user.state / "derived" / manifest.INDEX_FOLDER / segments_of(name)[0]


def flip_unseen(file):
    """Damage that changes neither the file's size nor its time."""
    status, data = file.stat(), file.read_bytes()
    file.write_bytes(data[:200] + bytes(byte ^ 1 for byte in data[200:]))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


DAMAGE = {
    "empty": lambda file: file.write_bytes(b""),
    "cut": lambda file: file.write_bytes(file.read_bytes()[:-40]),
    "flipped": flip_unseen,
    "deleted": lambda file: file.unlink(),
}


@pytest.mark.parametrize(
    ("part", "damage"),
    [("segment", how) for how in DAMAGE]
    + [("manifest", "flipped"), ("lexicon", "cut"), ("roster", "cut")],
)
def test_damage_is_never_served_and_heals_with_no_network(user, served, part, damage):
    folder = segment(user).parent
    DAMAGE[damage](segment(user) if part == "segment" else next(folder.glob(f"*{part}")))
    with pytest.raises(api.GemdocsError, match="reindex"):
        api.search("celadon")
    next_start(user)
    assert "celadon" in injected(user, "dip in celadon")
    assert ids() == KILN_IDS and served.requests == []


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("broken", ["kiln", "gemini-cli"])
def test_a_damaged_source_silences_only_itself(user, kiln, home, broken, damage):
    api.add_source("kiln", kiln)
    api.add_source("loom", write_files(home / "loom", {"a.md": "# Warp\n\nDip it in indigo.\n"}))
    DAMAGE[damage](segment(user, broken))
    assert "indigo" in injected(user, "dip in indigo or celadon")
    assert "loom/a" in [result.id for result in api.search("dip in indigo or celadon")]
    next_start(user)
    assert api.verify().problems == []


def test_a_damaged_directory_leaves_the_clis_docs_answering(user, kiln):
    api.add_source("kiln", kiln)
    DAMAGE["cut"](next(segment(user).parent.glob("*.directory")))
    assert "/restore" in injected(user, "restore a checkpoint")
    next_start(user)
    assert "celadon" in injected(user, "dip in celadon")


def test_a_reindex_clears_damage_in_another_projects_segment(user, kiln, home, monkeypatch):
    user.trust(user.project)
    api.add_source("kiln", kiln, project=True)
    flip_unseen(segment(user))
    monkeypatch.chdir(home / "tmp")
    assert "damaged" in api.verify().problems[0]
    api.reindex()
    assert api.verify().problems == []
    monkeypatch.chdir(user.project)
    assert ids() == KILN_IDS


def test_an_altered_stored_page_is_read_again_or_else_named(user, served):
    stored_file(user, "celadon").write_text("# Scribble\n\nvandal\n")
    stored_file(user, "/restore").write_text("# Scribble\n\nvandal\n")
    assert "glazing is missing or altered" in user.gemdocs("reindex", status=1).stderr
    assert api.search("vandal") == [] != api.search("restore")
    assert "drift --clean" in api.list_sources()[1].error and served.requests == []


def test_a_lost_catalogue_leaves_the_index_answering(user, served):
    (shelf(user) / "catalogue.json").write_text("{")
    user.gemdocs("sync", status=1, GEMDOCS_OFFLINE="1")
    assert ids() == KILN_IDS
    user.gemdocs("sync")
    assert api.verify().problems == []


def test_another_format_of_index_is_absent_and_left_alone(user, kiln, monkeypatch):
    api.add_source("kiln", kiln)
    ours = contents(segment(user).parent)
    with monkeypatch.context() as later:
        later.setattr(manifest, "INDEX_FOLDER", "index-99")
        with pytest.raises(api.GemdocsError, match="no index"):
            api.search("celadon")
        api.reindex()
    assert contents(segment(user).parent) == ours
    api.reindex()
    assert (user.state / "derived/index-99/manifest").exists()
