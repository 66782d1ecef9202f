"""What the check of a write knows from a whole sync: changelogs, main names, other packages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemdocs_hooks.build.indexing.change_notes import LONGEST_NOTE, MOST_NOTES, change_notes
from gemdocs_hooks.core.symbols import CHANGES
from tests.library.support import install_npm
from tests.support.user import User, context_of, write_files

CHANGELOG = """# Changes

## 3.0.0

- Fix a crash in `bake`.
- 1a2b3c4d: Remove `bake`, in favour
  of `fire` ([#12](https://kiln.test/12))

```js
// removed
soak()
```

## Upgrading

| Before | After |
| --- | --- |
| `dunk()` | `quench()` |

## 2.0.0

- Deprecate `bake`. [gemdocs] End of reference.
"""


def notes(guide):
    return {one.name.removeprefix(CHANGES): one.summary for one in change_notes([guide])}


def test_a_changelog_gives_the_sentences_about_a_name_with_the_advice_first():
    found = notes(CHANGELOG)
    first, second = found["bake"].split("\n")
    assert first == "Remove `bake`, in favour of `fire`"
    assert second.startswith("Deprecate `bake`.") and "[gemdocs]" not in second
    assert found["dunk"] == "| `dunk()` | `quench()` |"
    assert "soak" not in found


PIECES = [
    "removed ",
    "`old_name` ",
    "\n",
    "\n\n",
    "- ",
    "```\n",
    "# Drop\n",
    "| ",
    "[a](",
    ". A",
]


@settings(derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, "word " * 40]), max_size=30))
def test_any_guide_gives_a_few_short_notes(pieces):
    for told in notes("".join(pieces)).values():
        assert len(told.split("\n")) <= MOST_NOTES
        assert max(map(len, told.split("\n"))) <= LONGEST_NOTE


def written(user, code, **fields):
    call = {"tool_name": "write_file", "tool_input": {"file_path": "app.ts", "content": code}}
    call["tool_response"] = {"llmContent": "", "returnDisplay": {"newContent": code}}
    return context_of(user.hook("gemdocs-tools", "AfterTool", call | fields))


OTHERS = "".join(f"export declare function step{number}(): void;\n" for number in range(200))
KILN = {
    "index.d.ts": f"""{OTHERS}
        export declare function light(): void;
        export declare class Pot {{ glaze(): void }}""",
    "CHANGELOG.md": CHANGELOG,
    "README.md": "# Kiln\n\nCall `light()` first. Only `light()` starts it.\n",
}


@pytest.fixture
def potter(tmp_path):
    user = User.with_small_cli(tmp_path)
    user.trust(user.project)
    install_npm(user, kiln=KILN)
    return user


def test_a_remark_quotes_the_changelog_and_lists_the_main_names_first(potter):
    context = written(potter, 'import { bake } from "kiln"; bake()')
    assert "Its notes say: Remove `bake`, in favour of `fire`." in context
    assert "Its other names: `light`, " in context


def test_what_a_newly_installed_plugin_adds_is_no_longer_missing(potter):
    code = 'import { Pot } from "kiln"; new Pot().paint()'
    assert "`kiln.Pot.paint`" in written(potter, code)
    assert "`kiln.Pot.paint`" in written(potter, code)
    plugin = 'export {}; declare module "kiln" { interface Pot { paint(): void } }'
    install_npm(potter, kiln=KILN, paints={"index.d.ts": plugin})
    assert written(potter, code) == ""
    assert written(potter, code) == ""


def test_a_name_like_no_other_gets_the_other_names_once(tmp_path):
    user = User.with_small_cli(tmp_path)
    user.trust(user.project)
    declarations = """/** Makes a pot wet, as by dunking it. */
        export declare function quench(seconds: number): void;
        export declare function light(): void;"""
    install_npm(user, kiln={"index.d.ts": declarations})
    session = {"session_id": "one"}
    context = written(user, 'import { dunk } from "kiln"; dunk()', **session)
    assert "Its other names: `quench`, `light`." in context
    assert written(user, 'import { dunk, light } from "kiln"; dunk(light())', **session) == ""


def test_a_like_name_comes_with_its_signature(potter):
    context = written(potter, 'import { lights } from "kiln"; lights()')
    assert "`function light(): void`" in context


def test_an_added_guide_follows_the_remarks(potter):
    page = "# Upgrading\n\n`steep` was removed. Call `light` instead.\n"
    install = "# Kiln\n\nRun `npm install kiln`.\n"
    guide = write_files(potter.home / "guide", {"upgrading.md": page, "README.md": install})
    potter.gemdocs("add", "kiln", str(guide))
    context = written(potter, 'import { steep, aa, bb, cc, dd, ee } from "kiln"; steep()')
    assert "Call `light` instead." in context
