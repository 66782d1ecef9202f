"""Stored pages are the user's data; drift finds and mends what is wrong with them."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemdocs_hooks.build.store import shelf as shelves
from gemdocs_hooks.build.store.shelf import Shelf
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.reports import DriftReport
from tests.support.site import Answer

FIXTURE = Path(__file__).parent / "fixtures" / "shelf-format-1"
DIE_AT_STEP = """
import os, pathlib, sys
from gemdocs_hooks.build.plan import Source, plan_source
from gemdocs_hooks.build.store.refresh import Shelf, refresh
steps = iter(range(int(sys.argv[3])))
def audit(event, arguments):
    if event in ("os.rename", "os.remove") and next(steps, None) is None:
        os._exit(9)
import gemdocs_hooks.build.formats.markdown
planned = plan_source("kiln", Source(location=sys.argv[2]))
sys.addaudithook(audit)
refresh(Shelf(pathlib.Path(sys.argv[1])), planned, ttl_hours=0)
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_first_format_still_opens():
    shelf = Shelf(FIXTURE)
    page = shelf.pages["guide/firing"]
    assert shelf.is_intact(page)
    assert shelf.file(page).read_text() == "# Firing\n\nHeat the kiln slowly.\n"
    assert (page.url, page.aliases) == ("https://kiln.test/guide/firing", ("firing",))
    assert shelf.stale_at(24) == 1_700_000_000 + 24 * 3600


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "catalogue.json").write_text('{"format": 2}')
    with pytest.raises(GemdocsError, match="A later gemdocs"):
        Shelf(tmp_path)


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1, "pages": [7]}', '{"format": 1'])
def test_a_damaged_catalogue_loses_no_file_and_is_rebuilt(site, library, stocked, damage):
    (library.folder / "catalogue.json").write_text(damage)
    assert "cannot be read" in library.shelf.error
    site.fail("/llms.txt", Answer(status=403))
    assert library.sync().error and len(list(library.folder.glob("*.md"))) == 4
    library.sync(ttl_hours=24)
    assert library.texts == stocked


def test_a_wrong_field_is_named_and_costs_no_page(site, library, stocked):
    file = library.folder / "catalogue.json"
    catalogue = json.loads(file.read_text())
    catalogue["status"]["tried"] = "x"
    catalogue["pages"][0]["aliases"] = 7
    del catalogue["pages"][1]["path"]
    file.write_text(json.dumps(catalogue))
    before = contents(library.folder)
    assert "`status.tried` is missing or of the wrong type" in library.shelf.error
    assert list(library.texts) == ["a", "c", "d"]
    site.fail("/llms.txt", Answer(status=403))
    assert str(file) in library.sync().error and contents(library.folder) == before
    assert "`status.tried`" in library.sync(ttl_hours=24, background=True).notes[-1]
    assert library.texts == stocked and library.shelf.error == ""


ANY_VALUE = st.sampled_from([None, True, -1, 1e308, "", "x", "nan", "../a", [], [1], {}, {"a": 1}])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data(), ANY_VALUE)
def test_no_value_in_a_catalogue_makes_a_refresh_crash(library, tmp_path, write, data, value):
    library.add(write(tmp_path / "docs", {"a.md": "a", "b.md": "b"}))
    file = library.folder / "catalogue.json"
    catalogue = json.loads(file.read_text())
    record = data.draw(st.sampled_from([catalogue, catalogue["status"], catalogue["pages"][0]]))
    record[data.draw(st.sampled_from(sorted(record)))] = value
    file.write_text(json.dumps(catalogue))
    library.sync(ttl_hours=24)
    assert library.texts == {"a": "a", "b": "b"}
    file.unlink()


def test_pages_of_an_older_conversion_stay_until_each_is_read_again(
    site, library, stocked, monkeypatch
):
    monkeypatch.setattr(shelves, "CONVERSION", shelves.CONVERSION + 1)
    site.fail("/llms.txt", Answer(status=403))
    assert library.sync().error and library.texts == stocked
    site.fail("/a.md", Answer(status=403))
    library.sync()
    assert library.texts == stocked
    library.sync()
    assert (site.statuses("/a.md"), site.statuses("/b.md")) == ([403, 200], [200, 304])


def test_equal_content_is_stored_once(site, library):
    library.add(site.publish({"a": "same", "b": "same", "c": "same"}))
    assert len(library.texts) == 3 and len(list(library.folder.glob("*.md"))) == 1


def test_a_stamp_from_the_future_is_stale(site, library, stocked, travel):
    travel(-365 * 24 * 3600)
    library.sync(ttl_hours=24, background=True)
    assert site.statuses("/a.md") == [304]


def test_death_at_any_step_leaves_the_old_or_the_new_pages(library, tmp_path, write):
    old, new = {"a": "1", "b": "2"}, {"a": "3", "b": "4"}
    docs, seen = tmp_path / "docs", []
    for step in itertools.count():
        shutil.rmtree(library.folder, ignore_errors=True)
        library.add(write(docs, {f"{name}.md": text for name, text in old.items()}))
        write(docs, {f"{name}.md": text for name, text in new.items()})
        command = [sys.executable, "-c", DIE_AT_STEP, library.folder, docs, str(step)]
        if (code := subprocess.run(command, check=False).returncode) != 9:
            break
        seen.append(library.texts)
        library.sync(ttl_hours=24)
        assert library.texts == new and len(contents(library.folder)) == 3
    assert code == 0 and seen == [old] * 3 + [new] * 2


def test_a_full_disk_keeps_the_old_pages_and_no_draft(site, library, stocked, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents(library.folder)
    site.pages["/a.md"] = "# New\n"
    monkeypatch.setattr(os, "fsync", full)
    changes = library.sync()
    assert "No space left" in changes.error and changes.changed == ()
    assert contents(library.folder) == before


@pytest.fixture
def drifted(site, library, stocked):
    shelf = library.shelf
    shelf.file(shelf.pages["c"]).unlink()
    shelf.file(shelf.pages["d"]).write_text("tampered")
    (library.folder / "stray.md").write_text("stray")
    site.publish(stocked | {"a": Answer(status=404), "b": "# New\n", "e": "# E\n"})


def test_drift_reports_every_difference_and_writes_nothing(site, library, drifted):
    before = contents(library.folder)
    shelf = library.shelf
    local = {
        "missing": ["kiln/c"],
        "altered": ["kiln/d"],
        "orphans": [str(library.folder / "stray.md")],
    }
    assert library.drift(check_404s=False, check_hashes=False) == DriftReport(**local)
    assert site.requests == []
    assert library.drift() == DriftReport(["kiln/a"], ["kiln/b"], ["kiln/e"], **local)
    assert library.drift(check_404s=False).gone == []
    assert library.drift(check_hashes=False).changed == []
    assert contents(library.folder) == before
    assert not shelf.is_intact(shelf.pages["d"])


def test_mending_leaves_no_drift(library, stocked, drifted):
    assert library.mend(clean_404s=False).removed == ()
    assert library.texts == stocked | {"b": "# New\n", "e": "# E\n"}
    assert library.mend().removed == ("a",)
    assert library.drift() == DriftReport()


def test_an_outage_is_not_taken_for_pages_that_are_gone(site, library, stocked):
    site.pages["/llms.txt"] = Answer(status=500)
    drift = library.drift()
    assert drift.gone == [] and "HTTP 500" in drift.errors[0]
    assert library.mend().error and library.texts == stocked
