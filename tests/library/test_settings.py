"""The settings file and the project's: as people save them, when wrong, and when rewritten."""

import re
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemdocs_hooks import api
from gemdocs_hooks.build.config import settings_file
from tests.library.support import ids, injected
from tests.support.user import write_files

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
COMMENTED = """\
# Mine.

sources:
    # The first.
    one:
        location: ~/kiln  # at home

    # The second.
    two:
        location: ~/kiln/setup

# How sure to be.
threshold: 0.25  # tried 0.3
muted:
    # Too chatty.
    - one/firing
    # Too old.
    - two
format: 1
# The end.
"""
with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def file(user):
    api.get_config()
    user.state.mkdir(parents=True)
    return user.state / "settings.yaml"


def values():
    return {setting.name: setting.value for setting in api.get_config().settings}


def test_the_first_format_of_both_files_still_opens(user, file, kiln, home):
    shutil.copy(FORMAT_1 / "settings.yaml", file)
    write_files(home, {"kiln.tsv": "firing\tBisque\tfirst bake\n"})
    shutil.copytree(kiln, user.project / "handbook")
    write_files(user.project, {".gemini/gemdocs.yaml": (FORMAT_1 / "gemdocs.yaml").read_bytes()})
    user.trust(user.project)
    assert [source.pages for source in api.sync().sources] == [3, 3, 3]
    assert "handbook/safety/gloves" not in ids("handbook")
    assert "pottery" in api.resolve_doc_id("glaze").tags
    assert api.search("first bake")[0].headings[-1] == "Bisque"
    assert (values()["budget"], values()["muted"]) == (3000, ["gemini-cli/cli/themes"])


def test_config_shows_where_each_value_came_from(user, file):
    user.gemdocs("config", "budget", "3000")
    found = user.json("config", GEMDOCS_NOTICES="off")["settings"]
    shown = {setting["name"]: (setting["value"], setting["origin"]) for setting in found}
    assert shown["budget"] == (3000, str(file)) and shown["ttl_hours"] == (24, "default")
    assert shown["notices"] == (False, "GEMDOCS_NOTICES")
    assert "GEMDOCS_BUDGET" in user.gemdocs("sync", status=1, GEMDOCS_BUDGET="lots").stderr


def test_an_edit_by_hand_reaches_the_hooks_after_any_command(user, file):
    api.sync()
    file.write_text("muted: Gemini-CLI\n")
    api.search("anything")
    assert injected(user, "restore a checkpoint") == ""


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfbudget: 7\r\n\r\nmuted:\r\n- kiln\r\n",
        "budget: 7\nmuted: [kiln] # \u8a2d\n".encode("utf-16"),
        b"---\nbudget: '7'\nmuted: KILN\nsources:\npages:\n  kiln/a:\n    tags:\n  kiln/b:\n",
        b'{"budget": 7, "muted": ["kiln"]}',
    ],
    ids=["windows", "utf-16", "loose", "json"],
)
def test_settings_as_people_save_them_are_read_and_rewritten(file, data):
    file.write_bytes(data)
    api.set_config("notices", False)
    assert [values()[name] for name in ("budget", "muted", "notices")] == [7, ["kiln"], False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold: 1", "`treshold` is not a setting. Did you mean `threshold`?"),
        (
            "sources:\n  a:\n    locaton: x",
            "`sources.a.locaton` is not a setting. Did you mean `loc",
        ),
        ("sources:\n  a: ./docs", "`sources.a`: It should hold indented `key: value` lines"),
        ("sources: {a: {location: x}, A: {location: y}}", "differ only in letter case"),
        ("sources:\n\ta: 1", "spaces, not tabs"),
        ("budget: -1", "`budget`: Input should be greater"),
        ("budget: 1\nbudget: 2", 'line 2: found duplicate key "budget".'),
        ("offline: !!bool maybe", "maybe"),
        ("cli_docs_url: docs", "`cli_docs_url`"),
        ("format: 2", "Upgrade gemdocs"),
        ("- a", "must hold `key: value` lines"),
        pytest.param("a: " + "[" * 100_000, "nested over 20 deep", id="deep"),
        pytest.param("#" * 1_000_001, "limit of 1,000,000 bytes", id="large"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause_and_nothing_is_rewritten(file, text, message):
    file.write_text(text)
    with pytest.raises(api.GemdocsError, match=f"^{re.escape(str(file))}.*{re.escape(message)}"):
        api.set_config("notices", False)
    assert file.read_text() == text


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_rewrite_leaves_every_comment_in_its_place(user, file, kiln, ending):
    file.write_bytes(COMMENTED.replace("\n", ending).encode())
    api.add_source("three", kiln)
    api.unmute("one/firing")
    api.remove_source("one")
    api.set_config("threshold", "0.75")
    expected = (
        COMMENTED.replace("    one:\n        location: ~/kiln  # at home\n", "")
        .replace("setup\n", f"setup\n    three:\n        location: {kiln}\n")
        .replace("    - one/firing\n", "")
        .replace("0.25", "0.75")
    )
    assert file.read_bytes().decode() == expected.replace("\n", ending)


def test_a_linked_file_stays_linked_and_a_file_of_comments_keeps_them(file, home):
    kept = write_files(home, {"dotfiles/gemdocs.yaml": "# budget: 1\n"}) / "dotfiles/gemdocs.yaml"
    file.symlink_to(kept)
    api.set_config("budget", 9)
    assert kept.read_text() == "# budget: 1\nformat: 1\nbudget: 9\n" and file.is_symlink()


@with_fixtures
@given(st.lists(st.text(min_size=1).filter(str.strip), max_size=3), st.sets(st.integers(0, 19)))
def test_any_labels_survive_a_rewrite_and_so_do_comments_anywhere(file, tags, places):
    lines = COMMENTED.splitlines()
    text = "".join(f"# note {n}\n" * (n in places) + f"{line}\n" for n, line in enumerate(lines))
    file.write_text(text)
    with settings_file.editing() as content:
        del content["sources"]["two"]
        content["pages"] = {"one/firing": {"tags": tags}}
    found = settings_file.user_settings().pages["one/firing"].tags
    assert [tag.strip() for tag in found] == [tag.strip() for tag in tags]
    comments = re.compile(r"(?m)^ *# (?:note|[A-Z]).*")
    assert comments.findall(file.read_text()) == comments.findall(text)


@with_fixtures
@given(
    st.lists(st.sampled_from([*"[]{}:,-?&*!|>'\"\n\t a1", ": ", "sources", "<<", "!!int ", "~"]))
)
def test_any_text_is_settings_or_a_clear_error(file, pieces):
    file.write_text("".join(pieces))
    try:
        settings_file.user_settings()
    except api.GemdocsError as error:
        assert str(file) in error.cause
