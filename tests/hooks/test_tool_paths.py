"""The file that a tool call means."""

import pytest

from gemdocs_hooks.core.owned import config_path
from gemdocs_hooks.hook.wire import Event
from tests.hooks.events import call
from tests.support.user import write_files

SETTINGS = ".gemini/settings.json"
FILES = {SETTINGS: "mine", ".vscode/settings.json": "other", "@scope/a.txt": "", "x/b.txt": "mine"}


def file_of(folder, tool, written, **arguments):
    return Event(call(tool, file_path=written, **arguments) | {"cwd": str(folder)}).file


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (f"@{SETTINGS}", SETTINGS),
        (f"@/{SETTINGS}", SETTINGS),
        (".gemini/set\0tings.json", SETTINGS),
        ("%2Egemini/settings.json", SETTINGS),
        ("100%/a%20b", "100%/a%20b"),
        ("@scope/new.txt", "@scope/new.txt"),
        ("settings.json", "settings.json"),
    ],
)
def test_path_of_a_write(tmp_path, written, meant):
    assert file_of(write_files(tmp_path, FILES), "write_file", written) == str(tmp_path / meant)


@pytest.mark.parametrize(
    ("written", "old", "meant"),
    [
        ("settings.json", "mine", SETTINGS),
        ("@gemini/settings.json", "mine", SETTINGS),
        ("settings.json", "other", ".vscode/settings.json"),
        ("settings.json", "e", "settings.json"),
        ("settings.json", "", "settings.json"),
    ],
)
def test_replace_takes_the_one_file_whose_path_ends_so(tmp_path, written, old, meant):
    found = file_of(write_files(tmp_path, FILES), "replace", written, old_string=old)
    assert found == str(tmp_path / meant)


def test_configuration_is_known_through_links_both_ways(tmp_path):
    write_files(tmp_path, {"dotfiles/gemini.json": "", ".gemini/agents/a.md": ""})
    (tmp_path / SETTINGS).symlink_to(tmp_path / "dotfiles/gemini.json")
    (tmp_path / "helpers").symlink_to(tmp_path / ".gemini/agents")
    read_as = {
        "dotfiles/gemini.json": str(tmp_path / SETTINGS),
        "helpers/new.md": str(tmp_path / ".gemini/agents/new.md"),
        "dotfiles/other.json": "",
    }
    assert {name: config_path(str(tmp_path / name), str(tmp_path)) for name in read_as} == read_as
