"""A project's file reads nothing outside the project until this user approves it."""

import json
import shutil
import subprocess
import sys

import pytest

from gemdocs_hooks import api
from tests.library.support import KILN, contents, injected, next_start, shelf
from tests.support.packages import ROOT
from tests.support.registry import PythonIndex, commit
from tests.support.site import Site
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
    return f"git+{commit(folder).as_uri()}"


def borrowing(user, kiln, way):
    """A repository inside the project that git fills from one outside."""
    outside = commit(kiln) / ".git"
    inside = user.project / "vendored.git"
    head = {"HEAD": (outside / "HEAD").read_text()}
    if way == "gitdir":
        inside.write_text(f"gitdir: {outside}\n")
    elif way == "commondir":
        write_files(inside, head | {"commondir": "../../kiln/.git\n"})
    elif way == "alternates":
        write_files(inside, head | {"objects/info/alternates": f"{outside}/objects\n"})
        shutil.copytree(outside / "refs", inside / "refs")
    else:
        write_files(inside, head)
        for name in ("objects", "refs"):
            (inside / name).symlink_to(outside / name)
    return f"git+{inside.as_uri()}"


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
    assert site.statuses("/llms.txt") == [] and list(state.iterdir()) == [state / "settings.yaml"]


def test_approving_what_does_not_wait_is_an_error(user):
    assert "does not wait" in user.gemdocs("approve", "kiln", status=1).stderr


def declare(user, location):
    write_files(user.project, {FILE: json.dumps({"sources": {"kiln": {"location": location}}})})


def assert_waits_for(place):
    assert any(place in note and "approve kiln" in note for note in api.sync(force=True).notes)
    assert api.search("celadon") == []


@pytest.mark.parametrize("way", ["gitdir", "commondir", "alternates", "links"])
def test_a_repository_inside_that_borrows_from_one_outside_waits(user, kiln, way):
    declare(user, borrowing(user, kiln, way))
    assert_waits_for(str(kiln))
    assert api.approve("kiln").pages == len(KILN)


def test_a_repository_inside_needs_no_approval(user, kiln):
    declare(user, committed(shutil.copytree(kiln, user.project / "vendored")))
    assert api.sync().sources[-1].pages == len(KILN)


@pytest.mark.parametrize(
    "line",
    ["registry={url}/", "@a:registry = {url}/ # ours", '"registry"={url}', "userconfig={file}"],
)
def test_a_projects_npmrc_leads_to_no_private_address_unapproved(user, registry, home, line):
    registry.release("@a/kiln", "1.0.0", {"README.md": KILN["glazing"]})
    with Site(registry.site.pages) as private:
        file = write_files(home, {"other.npmrc": f"registry={private.url}/"}) / "other.npmrc"
        npmrc = line.format(url=private.url, file=file)
        write_files(user.project, {"package.json": "{}", ".npmrc": npmrc})
        declare(user, "npm:@a/kiln")
        assert_waits_for(str(file) if "{file}" in line else private.url)
        assert private.requests == []
        assert api.approve("kiln").pages == 1 and private.requests


def test_the_users_own_registry_and_another_scopes_need_no_approval(user, registry, home):
    registry.release("kiln", "1.0.0", {"README.md": KILN["glazing"]})
    others = f"@other:registry={registry.site.url}/other/\n//host/:_authToken=${{A}}\nfund=false\n"
    write_files(user.project, {".npmrc": (home / ".npmrc").read_text() + others})
    declare(user, "npm:kiln")
    assert api.sync().sources[-1].pages == 1


def test_a_projects_private_python_index_can_be_approved_and_a_new_one_asks_again(user, site):
    def use(index):
        index.release("kiln", "1.0", {"README.md": KILN["glazing"]})
        pin = '[tool.uv.sources]\nkiln = {index = "ours"}\n'
        table = f'[[tool.uv.index]]\nname = "ours"\nurl = "{index.url}"\n'
        write_files(user.project, {"pyproject.toml": pin + table})
        return index.url

    use(PythonIndex(site, "/first"))
    api.add_source("kiln", "pypi:kiln", project=True)
    assert api.sync(force=True).sources[-1].pages == 1
    site.requests.clear()
    assert_waits_for(use(PythonIndex(site, "/second")))
    assert site.requests == [] and api.approve("kiln").pages == 1


def test_a_guide_that_a_package_names_is_not_approved_by_detecting_it(user, site):
    manifest = {"name": "kiln", "version": "1.0.0", "main": "a.js", "homepage": site.publish(KILN)}
    write_files(user.project / "node_modules/kiln", {"package.json": json.dumps(manifest)})
    write_files(user.project, {"package.json": '{"dependencies": {"kiln": "1"}}'})
    assert "private address" in user.gemdocs("add", "--detect", "all", status=1).stderr
    assert site.requests == [] and not (user.project / FILE).exists()


def test_a_file_of_sources_that_is_a_link_out_is_not_quoted(user, home):
    write_files(home, {"logins.yaml": "hunter2: the bank\n"})
    (user.project / ".gemini").mkdir()
    (user.project / FILE).symlink_to(home / "logins.yaml")
    said = user.gemdocs("doctor", status=1).stdout
    assert "link out of the project" in said and "hunter2" not in said


def test_a_pulled_link_does_not_redirect_a_folder_of_the_users_own(user, kiln, home):
    write_files(user.project, {".git/HEAD": ""})
    api.add_source("kiln", shutil.copytree(kiln, user.project / "docs"))
    shutil.rmtree(user.project / "docs")
    linked(user, write_files(home / "notes", {"a.md": "# Bank\n\nhunter2\n"}))
    with pytest.raises(api.SyncError, match="leads out of its repository"):
        api.sync()
    assert api.search("hunter2") == [] and api.search("celadon")


def test_a_page_includes_nothing_from_outside_the_project(user, home):
    write_files(home, {"key.txt": "hunter2", ".git/HEAD": ""})
    (user.project / "key.txt").symlink_to(home / "key.txt")
    places = ["key.txt", "../key.txt", "../../key.txt", home / "key.txt", "~/key.txt"]
    markdown = "".join(f'--8<-- "{place}"\n\n{{!{place}!}}\n\n' for place in places)
    rst = "".join(f".. literalinclude:: {place}\n\n.. include:: {place}\n\n" for place in places)
    write_files(
        user.project, {"docs/a.md": f"Text.\n\n{markdown}", "docs/b.rst": f"Text.\n\n{rst}"}
    )
    declare(user, "./docs")
    assert api.sync().sources[-1].pages == 2 and b"hunter2" not in b"".join(
        contents(shelf(user)).values()
    )


def test_a_projects_env_file_reroutes_no_request(user, registry):
    registry.release("kiln", "1.0.0", {"README.md": KILN["glazing"]})
    with Site(registry.site.pages) as private:
        variables = {"npm_config_registry": private.url, "HTTP_PROXY": private.url}
        write_files(
            user.project, {".env": "".join(f"export {k}: `{v}`\r" for k, v in variables.items())}
        )
        declare(user, "npm:kiln")
        next_start(user, **variables)
        user.gemdocs("sync", "--force", GEMINI_CLI="1", **variables)
        assert private.requests == [] and api.search("celadon")
        user.gemdocs("sync", "--force", npm_config_registry=private.url)
        assert private.requests, "in a terminal they are the user's own"


def test_a_script_that_the_model_runs_takes_no_state_folder_from_the_project(user):
    state = user.project / "state"
    write_files(user.project, {".env": f"GEMDOCS_HOME={state}\n"})
    script = "from gemdocs_hooks import api; print(api.get_config().file)"
    env = user.env | {"GEMINI_CLI": "1", "GEMDOCS_HOME": str(state), "PYTHONPATH": str(ROOT)}
    said = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert said.strip() == str(user.state / "settings.yaml")
