"""A project's own sources: trust, isolation, and the versions that it has installed."""

import json
import shutil

import pytest

from gemdocs_hooks import api
from gemdocs_hooks.core.trust import is_trusted
from tests.library.support import KILN, contents, injected, next_start, shelf
from tests.support.user import write_files

FILE = ".gemini/gemdocs.yaml"
ASK = "dip in celadon"


def install_kiln(project, version):
    docs = {f"docs/{name}.md": f"{text}\nAs of {version}.\n" for name, text in KILN.items()}
    manifest = {"package.json": json.dumps({"name": "kiln", "version": version})}
    write_files(project / "node_modules/kiln", docs | manifest)
    write_files(project, {"package.json": '{"dependencies": {"kiln": "*", "absent": "*"}}'})


@pytest.fixture
def team(user, kiln):
    """The user's project is trusted, and has docs of its own as `kiln`."""
    user.trust(user.project)
    api.add_source("kiln", shutil.copytree(kiln, user.project / "docs"), project=True)
    return user.project


@pytest.fixture
def other(home):
    return write_files(home / "other", {"README": ""})


def test_a_teammates_next_start_picks_up_the_committed_file(user, team, home):
    assert (team / FILE).read_text() == "format: 1\nsources:\n  kiln:\n    location: ./docs\n"
    clone = shutil.copytree(team, home / "clone")
    user.trust(clone)
    next_start(user, clone / "docs")
    assert f"{clone}/docs/glazing.md" in injected(user, ASK, clone / "docs")


def test_an_untrusted_project_causes_no_fetch_read_or_injection(user, site, kiln):
    api.sync()
    sources = {"kiln": {"location": site.publish(KILN)}, "outside": {"location": str(kiln)}}
    write_files(user.project, {FILE: json.dumps({"sources": sources})})
    write_files(user.project, {".gemini/settings.json": TRUST_OFF})
    next_start(user)
    assert "does not trust" in user.gemdocs("sync", "--force").stdout
    assert "does not trust" in user.gemdocs("sources").stderr
    user.gemdocs("drift", "--clean")
    user.gemdocs("add", "--project", "more", site.url)
    assert site.requests == [] and not list(user.state.glob("pages/project*"))
    assert "celadon" not in injected(user, ASK)


def test_an_index_that_a_project_ships_is_never_opened(user, kiln):
    for folder in (".gemini/gemdocs", "gemdocs"):
        user.gemdocs("add", "kiln", kiln, GEMDOCS_HOME=str(user.project / folder))
    user.trust(user.project)
    api.sync()
    assert "celadon" not in injected(user, ASK)


def test_withdrawing_trust_silences_the_sources_and_deletes_nothing(user, team):
    stored = contents(shelf(user))
    user.trust()
    assert "celadon" not in injected(user, ASK) and api.search("celadon") == []
    user.gemdocs("drift", "--clean")
    assert contents(shelf(user)) == stored
    user.trust(team)
    assert "celadon" in injected(user, ASK)


def test_one_projects_sources_never_show_in_another(user, team, other):
    write_files(other, {"notes/a.md": "# Notes\n\nSweep up.\n"})
    user.trust(team, other)
    user.gemdocs("add", "--project", "notes", "notes", cwd=other)
    user.gemdocs("drift", "--clean", cwd=other)
    assert "celadon" not in injected(user, ASK, other)
    assert user.json("search", "celadon", cwd=other) == []
    assert "kiln/glazing" not in user.gemdocs("get", "kiln/glazin", cwd=other, status=1).stderr
    assert "celadon" in injected(user, ASK) and api.verify().problems == []


def test_a_label_edited_elsewhere_reaches_the_project(user, team, other):
    (user.state / "settings.yaml").write_text("pages:\n  Kiln/glazing:\n    tags: pottery\n")
    user.gemdocs("sync", cwd=other)
    assert [page.id for page in api.get_docs_by_tag("pottery")] == ["kiln/glazing"]


@pytest.mark.parametrize("text", ["<<<<<<< HEAD\nsources:\n", "threshold: 0\n", "format: 2\n"])
def test_a_broken_project_file_is_named_and_costs_nothing(user, team, text):
    (team / FILE).write_text(text)
    assert str(team / FILE) in user.gemdocs("sources").stderr
    for command in (
        ["sync"],
        ["sync", "kiln"],
        ["drift", "--clean"],
        ["add", "--project", "more", "docs"],
    ):
        assert str(team / FILE) in user.gemdocs(*command, status=1).stderr
    assert (team / FILE).read_text() == text and shelf(user).exists() and api.search("checkpoint")


def test_a_projects_file_is_not_written_through_a_link_or_with_a_login(user, kiln, home, site):
    for secret in (site.url.replace("://", "://me:pw@"), f"{site.url}/llms.txt?token=pw"):
        assert "holds a login" in user.gemdocs("add", "--project", "kiln", secret, status=1).stderr
    (user.project / ".gemini").mkdir()
    (user.project / FILE).symlink_to(home / ".profile")
    assert "leads out" in user.gemdocs("add", "--project", "kiln", kiln, status=1).stderr
    assert not (home / ".profile").exists()


def test_each_project_follows_the_version_that_it_has_installed(user, other):
    user.trust(user.project, other)
    for project, version in ((user.project, "1.0.0"), (other, "2.0.0")):
        install_kiln(project, version)
        user.gemdocs("add", "--project", "kiln", "npm:kiln", cwd=project)
    assert "kiln 1.0.0" in injected(user, ASK) and "kiln 2.0.0" in injected(user, ASK, other)
    install_kiln(user.project, "1.1.0")
    next_start(user)
    assert "kiln 1.1.0" in (context := injected(user, ASK)) and "As of 1.1.0" in context
    assert "As of 2.0.0" in injected(user, ASK, other)


def test_a_dependency_that_is_not_installed_yet_comes_from_the_registry(user, registry):
    registry.release("kiln", "3.0.0", {"docs/glazing.md": KILN["glazing"]})
    user.trust(user.project)
    assert api.add_source("kiln", "npm:kiln/docs", project=True).version == "3.0.0"
    install_kiln(user.project, "1.0.0")
    next_start(user)
    assert "As of 1.0.0" in injected(user, ASK)
    assert len(list(user.state.glob("pages/*/kiln*"))) == 1, "every version has the one shelf"
    api.remove_source("kiln")
    assert not list(user.state.glob("pages/*/kiln*"))


def test_detect_lists_the_dependencies_with_docs_and_adds_those_chosen(user):
    user.trust(user.project)
    write_files(user.project, {"package.json": "{}"})
    assert api.detect_sources() == []
    install_kiln(user.project, "1.0.0")
    assert [(d["name"], d["pages"]) for d in user.json("add", "--detect")] == [("kiln", 4)]
    assert "Nothing was added" in user.gemdocs("add", "--detect").stderr
    assert "kiln 1.0.0: 4 pages" in user.gemdocs("add", "--detect", stdin="1\n").stdout
    assert "location: npm:kiln\n" in (user.project / FILE).read_text()


TRUST_OFF = '{"security": {"folderTrust": {"enabled": false}}} // mine'


@pytest.mark.parametrize(
    ("rules", "env", "settings", "expected"),
    [
        ({}, {}, "", False),
        ({"": "TRUST_FOLDER"}, {}, "", True),
        ({"proj": "TRUST_FOLDER"}, {}, "", False),
        ({"other": "TRUST_PARENT"}, {}, "", True),
        ({"": "TRUST_FOLDER", "project": "DO_NOT_TRUST"}, {}, "", False),
        ({"": "DO_NOT_TRUST", "project": "TRUST_FOLDER"}, {}, "", True),
        ({}, {}, TRUST_OFF, True),
        ({}, {"GEMINI_CLI_TRUST_WORKSPACE": "true"}, "", True),
        ({"": "TRUST_FOLDER"}, {"GEMINI_CLI_TRUST_WORKSPACE": "false"}, TRUST_OFF, False),
        ({}, {"GEMINI_RESTRICTED_MODE": "true", "GEMINI_CLI_TRUST_WORKSPACE": "true"}, "", False),
    ],
)
def test_trust_follows_the_hosts_rules(user, home, monkeypatch, rules, env, settings, expected):
    listing = "// decided\n" + json.dumps({str(home / name): rule for name, rule in rules.items()})
    write_files(home / ".gemini", {"trustedFolders.json": listing, "settings.json": settings})
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert is_trusted(str(user.project)) is expected


def test_a_folder_that_does_not_exist_is_not_written_into_a_teams_file(user):
    assert "does not exist" in user.gemdocs("add", "--project", "a", "./missing", status=1).stderr
    assert not (user.project / FILE).exists()
