"""A project's file reads nothing outside the project until this user approves it."""

import json
import shutil
import subprocess

import pytest

from gemdocs_hooks import api
from tests.library.support import KILN, contents, injected, next_start, shelf
from tests.support.user import write_files

FILE = ".gemini/gemdocs.yaml"
ASK = "dip in celadon"


@pytest.fixture(autouse=True)
def trusted(user):
    user.trust(user.project)
    api.sync()


def pull(user, **fields):
    """A teammate's commit, and the next start."""
    write_files(user.project, {FILE: json.dumps({"sources": {"kiln": fields}})})
    next_start(user)


def notice(user, session="one", hook=("gemdocs-prompt", "BeforeAgent")):
    return user.hook(*hook, {"prompt": "go on", "session_id": session}).get("systemMessage", "")


def committed(folder):
    git = ["git", "-C", str(folder), "-c", "user.name=a", "-c", "user.email=a@example.test"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "docs"]):
        subprocess.run([*git, *step], check=True)
    return f"git+{folder.as_uri()}"


def linked(user, kiln):
    (user.project / "docs").symlink_to(kiln)
    return "./docs"


def installed_as_a_link(user, kiln):
    write_files(kiln, {"package.json": '{"name": "kiln", "version": "1.0.0"}'})
    (user.project / "node_modules").mkdir()
    (user.project / "node_modules/kiln").symlink_to(kiln)
    return "npm:kiln/."


OUTSIDE = {
    "home": lambda user, kiln, site: "~/",
    "absolute": lambda user, kiln, site: str(kiln),
    "relative": lambda user, kiln, site: "../kiln",
    "one file": lambda user, kiln, site: "../kiln/glazing.md",
    "link": lambda user, kiln, site: linked(user, kiln),
    "repository": lambda user, kiln, site: committed(kiln),
    "address": lambda user, kiln, site: site.publish(KILN),
    "name": lambda user, kiln, site: site.publish(KILN).replace("127.0.0.1", "localhost"),
}


@pytest.mark.parametrize("way", OUTSIDE)
def test_a_source_outside_is_idle_until_it_is_approved(user, kiln, site, way):
    pull(user, location=OUTSIDE[way](user, kiln, site))
    for command in (["sync", "--force"], ["drift", "--clean"], ["reindex"], ["doctor"]):
        done = user.gemdocs(*command, status=None)
        assert "approve kiln" in done.stdout + done.stderr
    assert "celadon" not in injected(user, ASK) and api.search("celadon") == []
    assert site.requests == [] and not list(user.state.glob("pages/project*/*"))
    before = contents(user.project)
    user.gemdocs("approve", "kiln")
    assert "celadon" in injected(user, ASK) and notice(user) == ""
    assert contents(user.project) == before


def test_a_package_that_is_a_link_out_is_not_read(user, kiln):
    pull(user, location=installed_as_a_link(user, kiln))
    assert "celadon" not in injected(user, ASK) and api.search("celadon") == []


def test_one_line_names_the_source_the_place_and_the_command_once(user, kiln):
    pull(user, location=str(kiln))
    said = notice(user)
    assert "\n" not in said and str(kiln) in said and "gemdocs approve kiln" in said
    assert notice(user) == ""
    assert notice(user, "two", ("gemdocs-refresh", "SessionStart")) == said
    assert notice(user, "two") == ""
    api.mute("kiln")
    assert notice(user, "three") == ""


def test_phrasings_outside_wait_too_and_adding_again_does_not_approve_them(user, kiln, home):
    shutil.copytree(kiln, user.project / "docs")
    write_files(home, {"secret.tsv": "glazing\t*\thunter2\n"})
    pull(user, location="./docs", phrasings="~/secret.tsv")
    assert "secret.tsv" in notice(user) and api.search("hunter2") == []
    assert "approve kiln" in user.gemdocs("add", "--project", "kiln", "docs").stdout
    assert api.search("hunter2") == []
    api.approve("kiln")
    assert api.search("hunter2")


def test_the_users_own_add_approves_and_a_changed_location_asks_again(user, kiln, home):
    user.gemdocs("add", "--project", "kiln", kiln)
    assert "celadon" in injected(user, ASK)
    stored = contents(shelf(user))
    pull(user, location=str(write_files(home / "notes", {"a.md": "# Bank\n\nhunter2\n"})))
    user.gemdocs("drift", "--clean")
    assert "notes" in notice(user) and api.search("hunter2") == []
    assert contents(shelf(user)) == stored


def test_a_folder_that_becomes_a_link_out_keeps_its_pages_and_reads_no_more(user, kiln, home):
    pull(user, location=str(shutil.copytree(kiln, user.project / "docs")))
    assert "celadon" in injected(user, ASK) and notice(user) == ""
    stored = contents(shelf(user))
    shutil.rmtree(user.project / "docs")
    linked(user, write_files(home / "notes", {"a.md": "# Bank\n\nhunter2\n"}))
    user.gemdocs("sync")
    assert api.search("hunter2") == [] and contents(shelf(user)) == stored


def test_an_approval_holds_for_one_project_only(user, kiln, home):
    user.gemdocs("add", "--project", "kiln", kiln)
    clone = shutil.copytree(user.project, home / "clone")
    user.trust(clone)
    next_start(user, clone)
    assert "celadon" not in injected(user, ASK, clone)


@pytest.mark.parametrize("file", [".env", ".gemini/.env"])
def test_a_projects_env_file_chooses_no_state_folder_cli_or_site(user, kiln, site, file):
    state = write_files(
        user.project / "state", {"settings.yaml": f"sources: {{kiln: {{location: {kiln}}}}}"}
    )
    cli = write_files(
        user.project / "cli", {"package.json": (user.cli / "package.json").read_text()}
    )
    (cli / "bundle").mkdir()
    (cli / "bundle/docs").symlink_to(kiln)
    api.set_config("cli_path", str(user.cli))
    api.set_config("cli_docs_url", user.env["GEMDOCS_CLI_DOCS_URL"])
    for variables in (
        {"GEMDOCS_HOME": str(state)},
        {"GEMDOCS_CLI_PATH": str(cli)},
        {"GEMDOCS_CLI_DOCS": "site", "GEMDOCS_CLI_DOCS_URL": site.publish(KILN)},
    ):
        write_files(user.project, {file: "".join(f'{k}="{v}"\n' for k, v in variables.items())})
        next_start(user, **variables)
        user.gemdocs("sync", status=None, **variables)
        assert "celadon" not in injected(user, ASK, **variables)
    assert site.requests == [] and list(state.iterdir()) == [state / "settings.yaml"]


def test_approving_what_does_not_wait_is_an_error(user):
    assert "does not wait" in user.gemdocs("approve", "kiln", status=1).stderr
