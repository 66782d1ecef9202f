"""Whatever arrives on stdin, a hook exits 0 with one JSON object. `User.hook` checks both."""

import json
import os
import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemdocs_hooks.hook import wire
from tests.hooks.events import (
    ANSWER,
    EVERY_HOOK,
    GUARD,
    PROMPT,
    QUESTION,
    files_in,
    log_of,
    replies,
    spawn,
)
from tests.support.copies import copy_of_gemdocs
from tests.support.user import context_of

UNREADABLE = {
    "empty": (b"", "not valid JSON"),
    "cut short": (b'{"prompt": "how do', "not valid JSON"),
    "not JSON": (b"hello }", "not valid JSON"),
    "deep": (b'{"a":' * 100_000 + b"1" + b"}" * 100_000, "not valid JSON"),
    "list": (b"[]", "not a JSON object"),
    "null": (b"null", "not a JSON object"),
    "number for text": (b'{"prompt": 7}', "prompt is not text"),
    "unknown event": (b'{"hook_event_name": "Teatime"}', "'Teatime' is not one for this hook"),
}
ODD_BYTES = {
    "BOM": b'\xef\xbb\xbf{"prompt": "%b"}',
    "invalid UTF-8": b'{"prompt": "\xff\xfe %b caf\xe9"}',
    "NUL": b'{"prompt": "\x00 %b \\u0000"}',
    "lone surrogate": b'{"session_id": "\\ud800", "prompt": "\\ud800 %b"}',
    "CRLF": b'\r\n{\r\n"prompt": "%b"\r\n}\r\n',
    "unknown fields": b'{"novel": [{}], "cwd": 7, "session_id": null, "prompt": "%b"}',
}


@pytest.mark.parametrize(("stdin", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_unreadable_event_is_quiet_and_logged(user, stdin, cause):
    assert [user.hook(*hook, stdin) for hook in EVERY_HOOK] == [{}] * len(EVERY_HOOK)
    assert log_of(user).count(cause) == len(EVERY_HOOK)


def test_doctor_shows_why_a_hook_was_quiet(synced):
    synced.hook(*PROMPT, b"{")
    assert (
        "gemdocs-prompt: The event is not valid JSON." in synced.gemdocs("doctor", status=1).stdout
    )


def test_odd_bytes_still_match_in_any_locale(synced):
    for name, form in ODD_BYTES.items():
        reply = synced.hook(*PROMPT, form % QUESTION.encode(), LANG="C", LC_ALL="C")
        assert ANSWER in context_of(reply), name


def test_huge_prompt_is_answered_before_the_deadline(synced):
    # A block that ends in a brace looks like the end of the event, so each invites a parse.
    for filler in ("lorem ipsum\n" * 900_000, "x" * 10_000_000, "}" * 25_000_000):
        assert ANSWER in synced.ask(f"{filler}\n{QUESTION}"), filler[:5]


def test_event_past_the_limit_is_drained_and_named(synced):
    process = spawn(synced, PROMPT)
    process.stdin.write(b'{"prompt": "%b"}' % (b"x" * (wire.LARGEST_EVENT + 1_000_000)))
    assert process.communicate(timeout=60) == (b"{}\n", b"")
    assert "over the limit of 32,000,000 bytes" in log_of(synced)


@pytest.mark.parametrize("size", [100, 4096])
def test_whole_object_is_answered_while_stdin_stays_open(synced, size):
    with spawn(synced, PROMPT) as process:
        process.stdin.write(json.dumps({"prompt": QUESTION}).encode().rjust(size))
        process.stdin.flush()
        assert process.wait(timeout=60) == 0
        assert ANSWER in context_of(json.load(process.stdout))


def test_stdin_that_never_ends_is_given_up_on(user):
    with spawn(user, PROMPT) as process:
        assert (process.wait(timeout=60), process.stdout.read()) == (0, b"{}\n")
    assert "no answer within 2 seconds" in log_of(user)


def test_closed_stdout_is_no_failure(synced):
    reader, writer = os.pipe()
    os.close(reader)
    for options in ({"stdout": writer}, {"prefix": ["sh", "-c", '"$@" >&-', "-"]}):
        process = spawn(synced, PROMPT, **options)
        process.communicate(json.dumps({"prompt": QUESTION}).encode(), timeout=60)
        assert process.returncode == 0
    os.close(writer)


def test_operators_in_a_prompt_are_words(synced):
    noise = """(a+)+$ " NEAR( * % [ \\ $(touch made) `touch made` %s {0}"""
    assert ANSWER in synced.ask(f"{QUESTION} {noise}")
    assert not (synced.project / "made").exists()


def test_session_id_never_names_a_path(synced):
    synced.ask("", session_id="first")
    before = files_in(synced.home)
    sessions = ["../../x", str(synced.project / "x"), "CON", "x" * 5000, "a\0b"]
    for session in sessions:
        assert ANSWER in synced.ask(QUESTION, session_id=session)
        assert synced.ask(QUESTION, session_id=session) == ""
    made = {file for file in files_in(synced.home) - before if file.name != "usage.tsv"}
    assert [file.parent for file in made] == [synced.state / "derived/conversations"] * 5
    assert all(len(file.name) == 16 and int(file.name, 16) for file in made)


def test_page_id_never_names_a_path(synced):
    (synced.home / "private.md").write_text("# Private")
    for page in (
        "../../private",
        "gemini-cli/../../../private",
        synced.home / "private.md",
        "x" * 5000,
    ):
        assert synced.gemdocs("get", page, status=1).stdout == ""


def test_faults_in_our_own_code_never_reach_the_host(user):
    copy = copy_of_gemdocs(user.home / "copy")
    for fault in (
        "print('stray', flush=True)\ndef answer(event): return {}",
        "raise SystemExit(2)",
        "def answer(event): raise KeyError(event.prompt)",
        "this is not Python",
    ):
        (copy / "gemdocs_hooks/hook/answering.py").write_text(fault)
        assert replies(user, PROMPT, [{"prompt": "my secret plan"}], extension=copy) == [{}]
    assert "KeyError at" in log_of(user)
    assert "secret plan" not in log_of(user)


def test_missing_script_is_no_failure(user):
    copy = copy_of_gemdocs(user.home / "copy")
    (copy / "hooks/before_agent.py").unlink()
    process = spawn(user, PROMPT, extension=copy, stdin=subprocess.DEVNULL)
    assert (process.communicate(timeout=60), process.returncode) == ((b"{}\n", b""), 0)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


def record(**likely):
    fields = {name: st.sampled_from(values) | ANY_JSON for name, values in likely.items()}
    return st.fixed_dictionaries({}, optional=fields)


ARGUMENTS = record(
    file_path=["GEMINI.md", "src/settings.json", "\0", "/"],
    content=["{,}"],
    command=["gemini --x", "'", "cat ~\0 .gemini", "@ gemini"],
    prompt=["https://geminicli.com/"],
    query=["gemini cli"],
)
EVENTS = st.builds(
    lambda fields, arguments: json.dumps({"tool_input": arguments} | fields).encode(),
    record(
        session_id=["one"],
        prompt=[QUESTION],
        cwd=["/", "missing"],
        transcript_path=["/", "/dev/zero"],
        tool_name=["write_file", "replace", "run_shell_command", "web_fetch", "google_web_search"],
        tool_response=[{"llmContent": [1]}],
    ),
    ARGUMENTS,
)
MANGLED = st.builds(
    lambda event, at, junk: event[:at] + junk + event[at + 1 :],
    EVENTS,
    st.integers(0, 99),
    st.binary(),
)


@pytest.mark.parametrize("hook", EVERY_HOOK, ids="-".join)
def test_any_bytes_get_one_object_and_no_denial(real_user, hook):
    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.binary() | EVENTS | MANGLED)
    def check(stdin):
        reply = real_user.hook(*hook, stdin)
        assert reply.keys() <= (set() if hook == GUARD else {"hookSpecificOutput", "systemMessage"})

    check()
    assert "no answer within" not in log_of(real_user)
