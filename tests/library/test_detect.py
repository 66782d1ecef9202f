"""`add --detect` adds a guide at the installed version, in each ecosystem."""

import json

import pytest
from click.testing import CliRunner

from gemdocs_hooks import api
from gemdocs_hooks.build.origins.git_remote import Remote
from gemdocs_hooks.cli.main import main
from tests.support.python_site import install, make_environment
from tests.support.registry import PythonIndex, commit
from tests.support.user import write_files

LOCK = """
[[package]]
name = "app"
version = "0.1.0"
dependencies = ["clay"]

[[package]]
name = "clay"
version = "0.2.0"
source = "registry+https://registry.test/index"
"""


def guide(name):
    return {f"docs/{page}.md": f"# {page}\n\nOf {name}.\n" for page in ("install", "usage", "faq")}


@pytest.fixture
def forge(home, monkeypatch):
    """Stands in for the public host of repositories: a folder for each."""
    folder = home / "forge"
    connect = Remote.__init__

    def connect_to_folder(remote, url, scratch, public_only):
        connect(remote, (folder / url.rpartition("/")[2]).as_uri(), scratch, public_only)

    monkeypatch.setattr(Remote, "__init__", connect_to_folder)
    return folder


@pytest.fixture
def index(user, home, site, monkeypatch):
    index = PythonIndex(site)
    pin = f'[[index]]\nname = "ours"\nurl = "{index.url}"\n[sources]\nkiln = {{index = "ours"}}\n'
    monkeypatch.setenv("UV_CONFIG_FILE", str(write_files(home, {"uv.toml": pin}) / "uv.toml"))
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    user.trust(user.project)
    return index


def use_npm(project):
    manifest = {"package.json": '{"name": "loom", "version": "3.0.0"}'}
    write_files(project / "node_modules/loom", guide("loom") | manifest)
    write_files(project, {"package.json": '{"dependencies": {"loom": "3"}}'})


def use_python(project, index):
    for version in ("1.0", "2.0"):
        index.release("kiln", version, guide(f"kiln {version}"))
    site = make_environment(project / ".venv")
    install(site, "kiln", {"kiln.py": ""}, "1.0", "Home-page: https://kiln.test\n")
    write_files(project, {"requirements.txt": "kiln\n"})


def use_go(project, home, forge):
    commit(write_files(forge / "wheel", guide("wheel")), "v1.2.0")
    write_files(home / "go/pkg/mod/github.com/potter/wheel@v1.2.0", {"a.go": "package wheel\n"})
    write_files(project, {"go.mod": "module app\nrequire github.com/potter/wheel v1.2.0\n"})


def use_cargo(project, home, forge):
    repository = commit(write_files(forge / "clay", guide("clay")), "v0.2.0")
    published = {"git": {"sha1": (repository / ".git/refs/tags/v0.2.0").read_text().strip()}}
    manifest = '[package]\nname = "clay"\nversion = "0.2.0"\nrepository = "https://git.test/a/clay"'
    files = {
        "Cargo.toml": manifest,
        "src/lib.rs": "",
        ".cargo_vcs_info.json": json.dumps(published),
    }
    write_files(home / ".cargo/registry/src/registry.test-1/clay-0.2.0", files)
    own = '[package]\nname = "app"\n[dependencies]\nclay = "0.2"\n'
    write_files(project, {"Cargo.toml": own, "Cargo.lock": LOCK})


def test_each_ecosystems_guide_is_offered_and_added(user, home, index, forge, monkeypatch):
    for name in ("GOPATH", "GOMODCACHE", "CARGO_HOME"):
        monkeypatch.delenv(name, raising=False)
    use_npm(user.project)
    use_python(user.project, index)
    use_go(user.project, home, forge)
    use_cargo(user.project, home, forge)
    done = CliRunner().invoke(main, ["add", "--detect", "all", "--json"])
    assert done.exit_code == 0, done.output
    assert [source["pages"] for source in json.loads(done.stdout)] == [3, 3, 3, 3]
    assert "Of kiln 1.0" in api.get_document_content("kiln/usage").markdown
    added = {
        source.name for source in api.list_sources() if source.project and not source.installed
    }
    assert added == {dependency.source_name for dependency in api.detect_sources()}


@pytest.fixture
def readme_only(user, index):
    index.release("kiln", "1.0", {"README.md": "# Kiln\n\nSee the repository.\n"})
    links = "Project-URL: Source, https://github.com/potter/kiln\n"
    install(make_environment(user.project / ".venv"), "kiln", {"kiln.py": ""}, "1.0", links)
    write_files(user.project, {"requirements.txt": "kiln\n"})


def test_a_release_with_no_guide_leads_to_its_repositorys_tag(readme_only, forge):
    commit(write_files(forge / "kiln", guide("kiln 1.0")), "1.0")
    commit(write_files(forge / "kiln", guide("kiln 2.0")), "2.0")
    done = CliRunner().invoke(main, ["add", "kiln"])
    assert "Taken from git+https://github.com/potter/kiln@1.0" in done.output
    assert "Of kiln 1.0" in api.get_document_content("kiln/usage").markdown


def test_a_thin_source_stays_if_no_other_can_be_had(readme_only, forge):
    assert "This source is thin" in CliRunner().invoke(main, ["add", "kiln"]).output
    assert "pypi:kiln==1.0" in [source.location for source in api.list_sources()]


def test_the_slash_command_gives_all_its_words_as_one(user):
    user.trust(user.project)
    use_npm(user.project)
    assert "npm:loom" in user.gemdocs("add-line", "--").stdout
    assert "loom 3.0.0: 3 pages" in user.gemdocs("add-line", "--", "loom").stdout
    assert "loom 3.0.0: 3 pages" in user.gemdocs("add", "Loom").stdout
    assert "a NAME and a LOCATION" in user.gemdocs("add", "notes", status=2).stderr
    write_files(user.project / "my notes", guide("notes"))
    line = "--project notes 'my notes' --include \"*/f*\""
    assert "notes: 1 page" in user.gemdocs("add-line", "--", line).stdout
    assert "quotes" in user.gemdocs("add-line", "--", "notes it's", status=1).stderr
