"""Secrets, limits and damaged files."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.check.mistake import UncheckedError
from gemdocs_hooks.check.one_file import MAX_FILE_BYTES, MAX_MISTAKES, check_text
from tests.check.cases import IGNORED, REFUSED, VALID, front, hooks, manifest, rule, server

TOKEN = "AIzaSyD4x9Qk27LmPz81RtVb"
PASSPHRASE = "correct-horse"


def holding_as_value(secret):
    return [
        ("settings", server(env=secret, type=secret, trust=secret, apiKey=secret)),
        ("settings", f'{{"selectedAuthType": "{secret}", "ui.theme": "{secret}"}}'),
        ("settings", f'{{"key": {secret}}}'),
        ("hooks", hooks("SessionStart", secret, timeout=secret)),
        ("command", f"prompt = {secret}"),
        ("policy", rule(f'argsPattern = "({secret}"', f'"{secret}__"', f'"{secret}"')),
        ("agent", front(f"tools: [{secret}]\ntoken: {secret}")),
        ("agent", front(f"token: *{secret}")),
    ]


AS_NAME = [
    ("settings", f'{{"{TOKEN}": 1, "mcpServers": {{"{TOKEN}": 1}}, "hooks": {{"{TOKEN}": []}}}}'),
    ("extension", manifest(name=f"{TOKEN} x")),
    ("command", f"[{TOKEN}]\n[{TOKEN}]"),
    ("agent", front(f"{TOKEN}: 1\n{TOKEN}: 2", name=TOKEN)),
]


@pytest.mark.parametrize(
    ("kind", "content"), holding_as_value(TOKEN) + holding_as_value(PASSPHRASE) + AS_NAME
)
def test_no_secret_is_repeated(write, kind, content):
    found = write(kind, content)
    said = str([dataclasses.astuple(mistake)[1:] for mistake in found]).lower()
    assert found
    assert "d4x9" not in said
    assert "horse" not in said


LIMITS = {
    "size": ("settings", " " * (MAX_FILE_BYTES + 1), "1,000,000 bytes"),
    "JSON depth": ("settings", "[" * 65 + "]" * 65, "64 levels"),
    "JSON recursion": ("settings", "[" * 900_000, "64 levels"),
    "TOML depth": ("command", "a = " + "[" * 900_000, "64 levels"),
    "TOML key": ("command", "a." * 400_000 + "a = 1", "64 levels"),
    "YAML depth": ("agent", front("a: " + "[" * 5_000), "64 levels"),
    "YAML size": ("agent", front("# note\n" * 10_000), "64,000 characters"),
    "YAML anchors": ("agent", front("a: &a [1]\nb: [*a, *a]"), "Line 4"),
}


@pytest.mark.parametrize(("kind", "content", "limit"), LIMITS.values(), ids=LIMITS)
def test_past_a_limit_it_is_named_and_the_write_passes(rules, write, kind, content, limit):
    with pytest.raises(UncheckedError, match=limit):
        check_text(kind, "/file", content, rules)
    assert write(kind, content) == []


def test_the_number_of_mistakes_is_bounded(write):
    keys = ", ".join(f'"k{number}": 1' for number in range(50_000))
    assert len(write("settings", f"{{{keys}}}")) == MAX_MISTAKES


@given(
    st.sampled_from([case[:2] for case in VALID + REFUSED + IGNORED]),
    st.integers(0, 200),
    st.integers(0, 4),
    st.text("\"'\\{}[],:=#*&!|>-./ \t\r\n\0\ufeff1e", max_size=4),
)
def test_a_damaged_file_gets_mistakes_on_its_own_lines(rules, case, at, cut, inserted):
    kind, content = case
    at %= len(content) + 1
    content = content[:at] + inserted + content[at + cut :]
    try:
        result = check_text(kind, "/file", content, rules)
    except UncheckedError:
        return
    for mistake in result.mistakes:
        assert 1 <= mistake.line <= content.count("\n") + 1
        assert (mistake.cause + mistake.fix).isprintable()
