"""A project's installed packages answer with no set-up, in their own versions."""

import json
import os
import shutil
import uuid

import pytest

from gemdocs_hooks import api
from tests.hooks.events import call, delivered, log_of
from tests.library.support import contents, injected, next_start, segments_of
from tests.support.python_site import install, make_environment
from tests.support.user import write_files

CORE = '''
import warnings

class Kiln:
    """A kiln that fires pots."""

    def fire(self, pot, *, cone=6):
        """Fire a pot at stoneware heat, as of VERSION.

        Args:
            cone: How hot it gets, on the pyrometric scale that potters use for stoneware.
        """

    def bake(self, pot):
        """Fire a pot."""
        warnings.warn("bake() is deprecated; use fire() instead.", DeprecationWarning)
'''
STALE = "from kiln import Kiln\n\nKiln().bake(1)\nKiln().fire(1, heat=2)\n"


def install_kiln(project, version="1.0", files=None):
    shutil.rmtree(project / ".venv", ignore_errors=True)
    code = {
        "kiln/__init__.py": 'from ._core import Kiln\n__all__ = ["Kiln"]\n',
        "kiln/_core.py": CORE.replace("VERSION", version),
    }
    readme = "Description-Content-Type: text/markdown\n\n# Kiln\n\nStack the shelves evenly.\n"
    site = make_environment(project / ".venv")
    install(site, "Kiln-Tools", code | (files or {}), version, readme)
    manifest = '[project]\nname = "studio"\ndependencies = ["kiln_tools", "absent"]\n'
    return write_files(project, {"pyproject.toml": manifest})


@pytest.fixture
def studio(user, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        user.env.pop(name, None)
        monkeypatch.delenv(name, raising=False)
    user.trust(user.project)
    api.sync()
    before = contents(install_kiln(user.project))
    next_start(user)
    assert contents(user.project) == before
    return user.project


def written(user, content, old="", path="app.py", session=None):
    payload = call("write_file", file_path=path, content=content)
    payload["tool_response"]["returnDisplay"] = {"originalContent": old, "newContent": content}
    return delivered(user, payload, session_id=session or str(uuid.uuid4()))


def test_the_next_start_indexes_what_is_installed_and_names_what_is_not(user, studio):
    context = injected(user, "fire a pot at stoneware heat")
    assert "Source: kiln-tools 1.0, kiln/_core.py (ID kiln.Kiln.fire)" in context
    assert "def fire(pot, *, cone=6)" in context
    listing = user.gemdocs("sources").stdout
    assert "kiln-tools" in listing and "installed" in listing and "\nabsent: " in listing
    findings = {finding.check: finding for finding in api.doctor()}
    assert findings["dependencies"].detail == "kiln-tools 1.0"
    assert findings["dependency absent"].status == "warn"


@pytest.mark.parametrize("name", ["kiln.Kiln.fire", "Kiln.fire()"])
def test_get_and_search_know_symbols(user, studio, name):
    page = user.gemdocs("get", name).stdout
    assert page.startswith("# kiln.Kiln.fire\n") and "pyrometric scale" in page
    assert api.search("Kiln.fire")[0].id == api.resolve_doc_id(name).id == "kiln.Kiln.fire"


@pytest.mark.parametrize("item", ["- `{}`: {}", "* **{}** - {}", "- **`{}`**: {}"])
def test_a_parameter_is_a_passage_however_it_is_listed(user, studio, item):
    parameters = {
        "speed": "How many turns the wheel makes in a minute, while the clay is centred.",
        "bat": "The plaster disc on which the pot is lifted off, so that it keeps its shape.",
    }
    listing = "\n".join(item.format(*parameter) for parameter in parameters.items())
    wheel = f'def throw(speed, bat):\n    """Throw a pot.\n\n{listing}\n"""\n'
    install_kiln(studio, "1.1", {"kiln/wheel.py": wheel})
    user.gemdocs("sync")
    assert api.search("plaster disc")[0].markdown == item.format("bat", parameters["bat"])


def test_a_method_of_the_previous_version_is_no_lead_for_its_own_absence(user, studio):
    old = 'class Kiln:\n    def stoke(self, logs):\n        """Feed the fire."""\n'
    install_kiln(studio, "2.0", {"kiln/v1.py": old})
    user.gemdocs("sync")
    context = written(user, "from kiln import Kiln\n\nKiln().stoke(1)\n")
    assert "has no `kiln.Kiln.stoke`" in context and "logs" not in context


def test_a_path_to_a_symbol_shows_which_package_is_meant(user, studio):
    def evidence(code):
        [verdict] = [v for v in api.why(f"how hot is {code}?").verdicts if v.source == "kiln-tools"]
        return verdict.signals["own_path"], verdict.signals["is_typed"]

    assert evidence("Kiln.fire()") == (1, 1)
    assert evidence("a kiln.txt fire") == (0, 0)


def test_a_readme_is_a_page_and_a_slip_gets_the_nearest_symbol(user, studio):
    assert "shelves" in api.get_document_content("kiln-tools/README").markdown
    assert "'kiln.Kiln.fire'" in user.gemdocs("get", "kiln.Kiln.fier", status=1).stderr


def test_an_upgrade_and_a_removal_are_picked_up(user, studio):
    install_kiln(studio, "2.0")
    next_start(user)
    assert "as of 2.0" in injected(user, "fire a pot at stoneware heat")
    shutil.rmtree(studio / ".venv")
    next_start(user)
    assert "stoneware" not in injected(user, "fire a pot at stoneware heat")


def test_projects_share_a_version_and_keep_their_own(user, studio, home):
    same, newer = install_kiln(home / "same"), install_kiln(home / "newer", "2.0")
    user.trust(studio, same, newer)
    assert "0 newly indexed" in user.gemdocs("sync", cwd=same).stdout
    assert "1 newly indexed" in user.gemdocs("sync", cwd=newer).stdout
    assert len(list(user.state.glob("derived/*/*.symbols"))) == 2
    for project, version in ((studio, "1.0"), (same, "1.0"), (newer, "2.0")):
        assert f"as of {version}" in injected(user, "fire a pot at stoneware heat", project)


def test_sub_projects_count_each_with_its_own_version(user, studio):
    install_kiln(studio / "services/new", "2.0")
    next_start(user)
    assert "kiln-tools 1.0" in written(user, STALE)
    assert "kiln-tools 2.0" in written(user, STALE, path="services/new/app.py")


@pytest.mark.parametrize(
    "manifest",
    [
        {"Pipfile": '[packages]\nkiln-tools = "*"\n'},
        {"requirements/base.txt": "kiln-tools\n"},
        {"setup.cfg": "[options]\ninstall_requires = kiln-tools\n"},
        {"test-requirements.txt": "kiln-tools\n"},
    ],
)
def test_any_python_manifest_makes_a_project(user, studio, manifest):
    (studio / "pyproject.toml").unlink()
    write_files(studio, manifest)
    user.gemdocs("sync")
    assert "Stack the shelves" in user.gemdocs("get", "kiln-tools/README").stdout


def test_an_untrusted_folder_the_setting_and_a_mute_each_silence_it(user, studio):
    def is_silent():
        return "stoneware" not in injected(user, "stoneware heat") and not written(user, STALE)

    assert not is_silent()
    user.trust()
    assert is_silent() and api.search("stoneware") == []
    user.trust(studio)
    assert api.mute("Kiln_Tools") == ["kiln-tools"] and is_silent()
    api.unmute("kiln-tools")
    api.set_config("dependencies", False)
    assert is_silent() and [source.name for source in api.list_sources()] == ["gemini-cli"]


def test_a_file_that_does_not_parse_costs_only_itself_and_nothing_is_run(user, studio, home):
    trap = f"open({str(home / 'ran')!r}, 'w')\n"
    install_kiln(studio, "3.0", {"kiln/broken.py": "def (", "kiln/trap.py": trap})
    next_start(user)
    assert api.search("stoneware") and "kiln/broken.py" in log_of(user)
    assert not (home / "ran").exists()


def test_a_damaged_package_is_read_again(user, studio):
    [file] = user.state.glob(f"derived/*/{segments_of('kiln-tools')[0]}")
    file.write_bytes(file.read_bytes()[:-9])
    next_start(user)
    assert api.search("stoneware")


def test_a_stale_write_gets_its_fix_once(user, studio):
    context = written(user, STALE, session="one")
    assert "Line 3: kiln-tools 1.0 deprecates" in context and "use fire() instead" in context
    assert "Line 4:" in context and "It takes `pot`, `cone=6`" in context
    assert written(user, STALE, session="one") == ""


def test_only_what_the_write_added_is_reported(user, studio):
    assert written(user, STALE + "print(1)\n", old=STALE) == ""
    assert written(user, "from kiln import Kiln\nKiln().fire(1, cone=2)\n") == ""
    assert written(user, STALE + "def (") == ""


@pytest.mark.parametrize(
    "saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_check_and_why_take_a_source_file(user, studio, saved):
    write_files(studio, {"app.py": saved(STALE), "good.py": "import kiln\n"})
    assert f"{studio}/app.py:3: " in user.gemdocs("check", "app.py", status=1).stdout
    assert "1 file checked, 0 mistakes" in user.gemdocs("check", "good.py").stdout
    assert "use fire() instead" in user.gemdocs("why", "--write", "app.py").stdout
    assert "adds no name" in user.gemdocs("why", "--write", "good.py").stdout


def test_a_read_puts_its_imports_in_play_and_stores_none_of_its_text(user, studio):
    text = "import qzprivate\nfrom kiln import Kiln\n"
    assert delivered(user, call("read_file", text, file_path="app.py"), session_id="one") == ""
    stored = b"".join(contents(user.state / "derived/conversations").values())
    assert b"using kiln-tools" in stored and b"qzprivate" not in stored
    write_files(studio, {"app.py": text})
    [verdict] = [v for v in api.why("@app.py hotter pots").verdicts if v.source == "kiln-tools"]
    assert verdict.signals["is_attached"] == 1


@pytest.mark.parametrize(
    ("tool", "arguments", "is_about_it"),
    [
        ("google_web_search", {"query": "kiln-tools fire pot cone"}, True),
        ("web_fetch", {"prompt": "https://kiln-tools.example.test/en/latest/fire.html#cone"}, True),
        ("google_web_search", {"query": "fire a pot at cone six"}, False),
    ],
)
def test_a_web_look_up_gets_the_installed_versions_passage(
    user, studio, tool, arguments, is_about_it
):
    assert ("kiln-tools 1.0" in delivered(user, call(tool, "a result", **arguments))) == is_about_it


def test_a_guide_of_an_unknown_or_another_version_says_so(user, studio, registry, home):
    guide = {"a.md": "# Saggars\n\n`pip install kiln-tools`, then nest the saggars.\n"}
    api.add_source("kiln-tools", write_files(home / "guide", guide))
    said = "These docs describe an unknown version, and 1.0 is installed."
    assert said in injected(user, "nest the saggars")
    assert said in api.search("saggars")[0].citation
    api.remove_source("kiln-tools")
    registry.release("kiln-tools", "0.9.0", {"docs/a.md": guide["a.md"]})
    api.add_source("kiln-tools", "npm:kiln-tools/docs")
    assert "describe version 0.9.0, and 1.0 is installed." in injected(user, "nest the saggars")


def test_an_npm_package_is_read_and_a_link_in_it_is_not(user, home):
    package = {"name": "loom", "version": "4.0.0", "types": "index.d.ts"}
    declarations = "/** Beat the weft down. */\nexport declare function beat(): void;\n"
    files = {"package.json": json.dumps(package), "index.d.ts": declarations}
    folder = write_files(user.project / "node_modules/loom", files)
    os.symlink(
        write_files(home, {"notes.md": "# Bank\n\nhunter2\n"}) / "notes.md", folder / "README.md"
    )
    write_files(user.project, {"package.json": '{"dependencies": {"loom": "4"}}'})
    user.trust(user.project)
    api.sync()
    assert api.search("weft")[0].id == "loom.beat" and api.search("hunter2") == []
    assert "`beat`" in written(user, 'import { beet } from "loom";\nbeet();\n', path="app.ts")


@pytest.mark.parametrize("name", ["kiln-tools", "Kiln_Tools", "kiln"])
def test_a_package_goes_by_its_other_names(user, studio, name):
    assert api.search("stoneware", source=name)[0].id == "kiln.Kiln.fire"
    assert api.mute(name) == ["kiln-tools"] and api.unmute(name) == []


def test_sources_and_doctor_say_that_an_untrusted_folders_packages_are_not_read(user, studio):
    assert "not trust" not in user.gemdocs("sources").stderr
    user.trust()
    assert "not read: Gemini CLI does not trust it" in user.gemdocs("sources").stderr
    [finding] = [finding for finding in api.doctor() if finding.check == "dependencies"]
    assert finding.status == "warn" and "/permissions" in finding.remedy


def test_check_takes_the_source_files_of_a_folder(user, studio):
    files = dict.fromkeys(["app/a/b.py", "app/made.py", "app/.old/c.py"], STALE)
    write_files(studio, files | {"app/.gitignore": "made.py", "app/big.js": "a;" * 3_000_000})
    report = api.check(["app"])
    assert [file.path for file in report.files] == [f"{studio}/app/a/b.py"]
    assert len(report.mistakes) == 2 and "big.js is over the limit" in " ".join(report.notes)
