"""add, remove, sync, drift, verify, audit and clear-cache."""

import shutil
import subprocess

import pytest

from gemdocs_hooks import api
from tests.library.support import KILN, KILN_IDS, contents, ids, next_start, shelf, stored_file
from tests.support.site import Answer
from tests.support.user import write_files


def revise(site):
    """One page changed, one gone and one new."""
    site.publish(KILN | {"glazing": "# Glazing\n\nUse tenmoku.\n", "raku": "# Raku\n\nSmoke.\n"})
    site.pages["/firing.md"] = Answer(status=410)


def test_a_sync_downloads_no_unchanged_page(user, served):
    user.gemdocs("sync")
    assert served.requests == []
    kiln = user.json("sync", "KILN", GEMDOCS_TTL_HOURS="0")["sources"][0]
    assert kiln["added"] + kiln["changed"] + kiln["removed"] == []
    assert served.statuses("/glazing.md") == [304]


def test_a_forced_sync_reports_what_it_did(user, served):
    revise(served)
    said = user.gemdocs("sync", "--force").stdout
    assert "added kiln/raku\n  changed kiln/glazing\n  removed kiln/firing" in said
    assert api.search("celadon") == [] and api.search("tenmoku")[0].id == "kiln/glazing"


def test_an_outage_keeps_every_page_and_fails(user, served):
    served.pages = {"*": Answer(status=404)}
    for command in (["sync", "--force"], ["drift", "--clean"], ["drift"]):
        assert "Every stored page is kept" in user.gemdocs(*command, status=1).stderr
    user.gemdocs("add", "kiln", f"{served.url}/llms.txt", status=1)
    assert ids() == KILN_IDS and api.verify().problems == []


def test_a_start_refreshes_by_each_sources_time_to_live(user, served):
    revise(served)
    next_start(user)
    assert served.requests == []
    api.add_source("kiln", f"{served.url}/llms.txt", ttl_hours=1000)
    next_start(user, GEMDOCS_TTL_HOURS="0")
    assert served.requests == []
    api.add_source("kiln", f"{served.url}/llms.txt", ttl_hours=0)
    served.pages["/raku.md"] = "# Raku\n\nSawdust.\n"
    next_start(user)
    assert api.search("sawdust")[0].id == "kiln/raku"


def test_a_start_reindexes_a_folder_that_changed(user, kiln):
    api.add_source("kiln", kiln)
    (kiln / "firing.md").unlink()
    next_start(user)
    assert ids() == KILN_IDS[1:]


def test_filters_edited_by_hand_apply_at_the_next_start(user, served):
    settings = user.state / "settings.yaml"
    settings.write_text(settings.read_text().replace("llms.txt\n", "llms.txt\n    exclude: s*\n"))
    assert ids() == KILN_IDS and served.requests == []
    next_start(user)
    assert ids() == KILN_IDS[:2]


def test_a_source_added_again_keeps_its_options(kiln):
    api.add_source("kiln", kiln, exclude="safety")
    assert api.add_source("kiln", kiln, ttl_hours=5).added == []
    assert api.sync().sources[1].pages == 3
    with pytest.raises(api.GemdocsError, match="exists, with another location"):
        api.add_source("kiln", kiln / "setup")


@pytest.mark.parametrize(
    ("name", "location", "cause"),
    [
        ("a/b", ".", "cannot name a source"),
        ("kiln", "nowhere", "does not exist"),
        ("kiln", ".", "has no file that ends in"),
        ("kiln", "ftp://host/docs", "not a location"),
    ],
)
def test_a_source_that_fails_leaves_no_trace(user, name, location, cause):
    assert cause in user.gemdocs("add", name, location, status=1).stderr
    assert not list(user.state.glob("pages/*/*")) and not list(user.state.glob("*.yaml"))


def test_a_git_source_shows_its_tag(user, kiln, home):
    repository = home / "repository"
    shutil.copytree(kiln, repository / "docs")
    git = ["git", "-C", repository, "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for step in ("init -q", "add .", "commit -qm docs", "tag v2"):
        subprocess.run([*git, *step.split()], check=True)
    user.gemdocs("add", "kiln", f"git+{repository.as_uri()}@v2#subdirectory=docs")
    assert [(r.id, r.version) for r in api.search("celadon")] == [("kiln/glazing", "v2")]


def test_removing_deletes_that_sources_stored_pages_and_nothing_else(user, kiln):
    for name in ("kiln", "kiln-2"):
        api.add_source(name, kiln)
    before = contents(kiln)
    user.gemdocs("remove", "KILN")
    assert [source["name"] for source in user.json("sources")] == ["gemini-cli", "kiln-2"]
    assert len(list(user.state.glob("pages/user/kiln*"))) == 1 and api.verify().problems == []
    assert contents(kiln) == before
    assert "mute gemini-cli" in user.gemdocs("remove", "gemini-cli", status=1).stderr


def test_a_source_deleted_by_hand_goes_at_the_next_start_and_leaves_an_orphan(user, served):
    (user.state / "settings.yaml").write_text("")
    next_start(user)
    assert "celadon" not in user.ask("dip in celadon", {"GEMDOCS_THRESHOLD": "0"})
    orphan, own = shelf(user), write_files(user.state / "pages/user/my notes", {"a.md": "mine"})
    assert api.cleanup_drift().orphans == [str(orphan)] and orphan.exists()
    api.cleanup_drift(dry_run=False)
    assert not orphan.exists() and own.exists()


def test_a_mistyped_location_costs_no_other_source_and_no_stored_page(user, served):
    settings = user.state / "settings.yaml"
    settings.write_text(settings.read_text().replace("http://", "htp://"))
    said = user.gemdocs("drift", "--clean", status=1).stderr
    assert f"{settings}: `sources.kiln`" in said and shelf(user).exists()
    assert api.search("checkpoint")
    user.gemdocs("remove", "kiln")


def test_drift_changes_nothing_until_it_is_told_to_clean(user, served):
    revise(served)
    stored_file(user, "aramid").unlink()
    stored_file(user, "thermocouple").write_text("scribble")
    (orphan := shelf(user) / "stray.md").write_text("stray")
    before = contents(user.state)
    expected = {
        "gone": ["kiln/firing"],
        "changed": ["kiln/glazing"],
        "new": ["kiln/raku"],
        "missing": ["kiln/safety/gloves"],
        "altered": ["kiln/setup/install"],
        "orphans": [str(orphan)],
        "errors": [],
    }
    assert user.json("drift") == user.json("drift", "--clean", "--dry-run") == expected
    assert contents(user.state) == before
    assert len(user.json("verify", status=1)["problems"]) == 2
    assert user.json("drift", "--clean") == expected
    assert not api.detect_drift().has_drift and api.verify().problems == []


def test_the_skills_drift_switches(served):
    revise(served)
    assert not api.detect_drift(False, False).has_drift and served.requests == []
    assert api.refresh_index(check_drift=True).drift.gone == ["kiln/firing"]
    api.cleanup_drift(clean_404s=False, dry_run=False)
    assert {"kiln/firing", "kiln/raku"} < set(ids())
    api.refresh_index(cleanup_drift=True)
    assert "kiln/firing" not in ids()


def test_offline_asks_nobody_and_says_so(user, served):
    for command in (["sync", "--force"], ["drift", "--clean"]):
        done = user.gemdocs(*command, GEMDOCS_OFFLINE="1")
        assert "offline" in done.stdout + done.stderr
    assert served.requests == [] and ids() == KILN_IDS


def test_clearing_the_cache_removes_only_what_a_reindex_brings_back(user, served):
    data = {k: v for k, v in contents(user.state).items() if not k.startswith("derived")}
    user.gemdocs("clear-cache")
    assert contents(user.state) == data
    user.gemdocs("reindex")
    assert ids() == KILN_IDS and served.requests == []


def test_an_audit_names_what_does_no_good(user, kiln, home):
    write_files(kiln, {"blank.md": "# Blank\n", "older/glazing.md": KILN["glazing"]})
    write_files(kiln, {f"tutorial-{n}.md": f"# Tutorial\n\nStep {n}.\n" for n in range(12)})
    files = {
        "asks.tsv": "firing\tBisque\tfirst bake\nfiring\tRaku\tsmoke\nlost\t*\tanything\n",
        "queries.tsv": "celadon\tkiln/glazing\ta note\r\naramid\tkiln/firing\r\nzzqq\r\nbisque\r\n",
    }
    api.add_source("kiln", kiln, phrasings=write_files(home, files) / "asks.tsv")
    report = user.json("audit", "--queries", home / "queries.tsv")
    assert report["unfindable_pages"] == ["kiln/older/glazing"]
    assert report["empty_pages"] == ["kiln/blank"]
    dead = [anchor for anchor in report["dead_anchors"] if anchor.startswith("kiln")]
    assert dead == ["kiln/firing: Raku", "kiln/lost: *"]
    assert report["broad_tags"] == ["tutorials"] and "mcp" in report["unused_tags"]
    assert (report["hit_rates"]["found"], report["hit_rates"]["missed"]) == (
        0.5,
        ["aramid", "zzqq"],
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("dip".encode("utf-16"), "not UTF-8"),
        (b"\n# none\n", "holds no query"),
        (b"dip\nlid\tkiln/fireing", "line 2: There is no page 'kiln/fireing'"),
        (b"restore;gemini-cli/cli/checkpointing", "Put a tab before it"),
        (b"dip\n" * 5_000_001, "limit of 20,000,000 bytes"),
    ],
    ids=["utf-16", "empty", "unknown page", "csv", "too large"],
)
def test_a_bad_file_of_queries_is_explained(home, content, cause):
    api.sync()
    with pytest.raises(api.GemdocsError, match=cause):
        api.audit(write_files(home, {"queries": content}) / "queries")
