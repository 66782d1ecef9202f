"""Forms of output that the tests cannot have a real program print."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.code.failures.blame import why_no_library
from gemdocs_hooks.code.failures.kinds import failures_in

# Each with its site, the last library that it entered, and its complaint.
FORMS = {
    "ipython": (
        "File ~/shop.py:4, in total(pots)\nFile ~/env/site-packages/kiln/core.py:9, in fire(pot)\n"
        "ValueError: too wet",
        ("~/shop.py", 4, "kiln.core", None),
    ),
    "rich": (
        "│ /w/shop.py:4 in total │\n│ /w/site-packages/kiln/core.py:9 in fire │\nValueError: wet",
        ("/w/shop.py", 4, "kiln.core", None),
    ),
    "rich, wrapped": (
        "│ /w/shop.py:4 in total  │\n│ /w/site-packages/kiln/ │\n│ core.py:9 in fire      │\n"
        "ValueError: wet",
        ("/w/shop.py", 4, "kiln.core", None),
    ),
    "compiled, with a class in lower case": (
        "Traceback (most recent call last):\n"
        'File "shop.py", line 4, in total\nFile "core.py", line 9, in kiln.core.fire\n'
        "kiln.error: wet",
        ("shop.py", 4, "kiln", None),
    ),
    "jest": (
        "  ● dips\n\n    TypeError: (0 , _glaze.brush) is not a function\n\n    > 3 | brush();\n\n"
        "      at Object.<anonymous> (src/a.test.js:3:8)",
        ("src/a.test.js", 3, None, ("no member", "", "brush")),
    ),
    "vitest": (
        "RangeError: stuck\n ❯ dip node_modules/.pnpm/glaze@2/node_modules/glaze/index.js:3:9\n"
        " ❯ tests/a.test.ts:7:10",
        ("tests/a.test.ts", 7, "glaze/index.js", None),
    ),
    "rollup": (
        'RollupError: "brush" is not exported by "node_modules/@pot/glaze/index.js", '
        'imported by "src/a.js".',
        ("src/a.js", 0, None, ("no export", "@pot/glaze", "brush")),
    ),
    "esbuild": (
        '✘ [ERROR] No matching export in "node_modules/glaze/index.js" for import "brush"\n\n'
        "    src/a.js:1:9:\n",
        ("src/a.js", 1, None, ("no export", "glaze", "brush")),
    ),
    "subpath": (
        "Error [ERR_PACKAGE_PATH_NOT_EXPORTED]: Package subpath './old' is not defined by "
        '"exports" in /w/node_modules/glaze/package.json imported from /w/a.js',
        ("/w/a.js", 0, None, ("no module", "glaze", "glaze/old")),
    ),
    "windows": (
        "Error: stuck\n    at dip (C:\\w\\node_modules\\glaze\\index.js:3:9)\n"
        "    at file:///C:/my%20w/a.js:2:1",
        ("C:/my w/a.js", 2, "glaze/index.js", None),
    ),
    "any class": (
        "\nBadCone: 99\n    at dip (/w/node_modules/glaze/index.js:3:9)\n    at /w/a.js:2:1",
        ("/w/a.js", 2, "glaze/index.js", None),
    ),
    "go panic": (
        "panic: too dry\n\ngoroutine 1 [running]:\nexample.com/clay/v2.(*Lump).Wedge(...)\n"
        "\t/go/pkg/mod/example.com/clay/v2@v2.0.1/clay.go:7\nmain.main()\n\t/w/m.go:12 +0x1de",
        ("/w/m.go", 12, "example.com/clay/v2", None),
    ),
    "cargo call": (
        "error[E0061]: this method takes 1 argument but 0 arguments were supplied\n"
        " --> src/main.rs:3:20\n  |\nnote: method defined here\n"
        " --> /h/.cargo/registry/src/r-1/pot-wheel-1.0.0/src/lib.rs:6:12\n  |\n"
        "6 |     pub fn spin_up(&self, rpm: u32) {}\n",
        ("src/main.rs", 3, "pot_wheel", ("wrong call", "spin_up", "")),
    ),
    "cargo warning": (
        "warning: use of deprecated function `wheel::kick`: Use spin_up\n --> src/main.rs:3:12\n",
        ("src/main.rs", 3, None, ("deprecated", "wheel", "kick")),
    ),
}


@pytest.mark.parametrize(("output", "expected"), FORMS.values(), ids=FORMS)
def test_form_is_read(output, expected):
    failure = failures_in(output)[0]
    entered = failure.library_frames[-1].package if failure.library_frames else None
    complaint = tuple(vars(failure.complaint).values()) if failure.complaint else None
    assert (failure.site.path, failure.site.line, entered, complaint) == expected


@pytest.mark.parametrize("output", [output for output, _ in FORMS.values()], ids=FORMS)
def test_a_long_log_around_it_changes_nothing(output):
    log = "\n" + "fired a pot\n" * 900 + "\n"
    alone = failures_in(f"\n{output}\n")[0]
    in_log = failures_in(f"{log}{output}\n{log}")[0]
    assert in_log.message.startswith(alone.message)
    assert list(map(vars, in_log.frames)) == list(map(vars, alone.frames))


def test_pytest_refuses_a_test_without_a_traceback():
    output = '=== FAILURES ===\n___ test_a ___\nFixture "pot" called directly.\n=== 1 failed ==='
    (failure,) = failures_in(output)
    assert failure.message == 'Fixture "pot" called directly.'
    assert failure.library_frames[0].package == "pytest"


def test_an_address_that_was_being_fetched_is_no_docs_address():
    (fetching,) = {f.address for f in failures_in("ValueError: no feed at 'https://a.test/feed'")}
    (docs,) = {f.address for f in failures_in("ValueError: cold (see https://a.test/e#7).")}
    assert (fetching, docs) == ("", "https://a.test/e#7")


LINES = [line for output, _ in FORMS.values() for line in output.split("\n")]
LINES += ["E   ValueError: x", "E   ", "a.py:3: in f", "a.py:3: UserWarning: x", "> f()", "__ a __"]
LINES += ['  File "a.py", line 3, in f', "a.ts(1,2): error TS1: x", "Caused by: Error: x", "\x1b["]
LINES += ["  failureType: 'a'", "  stack: |-", "  error: |-", "  name: 'A'", "  ...", "  ^", ""]
PIECES = st.tuples(
    st.sampled_from(LINES), st.integers(0, 60), st.text("():'\"`[] .²\0", max_size=2)
)


@given(st.lists(PIECES, max_size=12), st.booleans())
def test_any_mixture_of_broken_lines_is_read_without_an_error(pieces, is_cut):
    lines = [line[:at] + noise + ("" if is_cut else line[at:]) for line, at, noise in pieces]
    for failure in failures_in("\n".join(lines)):
        assert failure.title and isinstance(why_no_library(failure), str)
        assert all(frame.line >= 0 for frame in failure.frames)
