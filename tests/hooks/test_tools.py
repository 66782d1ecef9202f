import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.hook.triggers import configuration
from tests.hooks.events import DELIVERY, OFFER, call, delivered
from tests.support.packages import ROOT, cli_package
from tests.support.user import context_of, write_files


def shell(command, output="", **arguments):
    return call("run_shell_command", output, command=command, **arguments)


def read(path, output=""):
    return call("read_file", output, file_path=path)


def fetch(url):
    return call("web_fetch", prompt=f"Summarise {url}")


VIM = '{"general": {"vimMode": true}}'
DOCS = {
    "settings read": (read(".gemini/settings.json", VIM), "general.vimMode"),
    "settings written": (
        call("write_file", file_path=".gemini/settings.json", content='{"ui": {"hideTips": true}}'),
        "ui.hideTips",
    ),
    "settings edited": (
        call(
            "replace", file_path=".gemini/settings.json", old_string="", new_string='"vimMode": 1'
        ),
        "general.vimMode",
    ),
    "settings in the shell": (shell("cat ~/.gemini/settings.json", VIM), "general.vimMode"),
    "ignore file": (read(".geminiignore"), "cli/gemini-ignore"),
    "context file": (read("src/GEMINI.md"), "cli/gemini-md"),
    "manifest": (read("ext/gemini-extension.json"), "extensions/reference"),
    "hooks": (read("ext/hooks/hooks.json"), "hooks/"),
    "command": (read(".gemini/commands/git/commit.toml"), "cli/custom-commands"),
    "policy": (read(".gemini/policies/safe.toml"), "reference/policy-engine"),
    "skill": (read(".agents/skills/one/SKILL.md"), "skills"),
    "agent": (read(".gemini/agents/helper.md"), "agents.md"),
    "flag": (shell("gemini --approval-mode=yolo -p 'write a poem'"), "--approval-mode"),
    "failure": (
        shell(
            "gemini -p hi", "Output: Error: listen EADDRINUSE: address already in use\nExit Code: 1"
        ),
        "EADDRINUSE",
    ),
    "failure amid usage text": (
        shell("gemini mcp add", "Output: Not enough arguments\nUsage: see below\nExit Code: 1"),
        "gemini mcp add",
    ),
    "unknown flag": (
        shell("gemini --frob", "Output: Unknown argument: frob\nExit Code: 1"),
        "cli/cli-reference.md#cli-options",
    ),
    "fetch": (fetch("https://geminicli.com/docs/cli/checkpointing/"), "cli/checkpointing"),
    "search": (call("google_web_search", query="Gemini CLI checkpointing"), "checkpointing"),
}
ROUTED = [
    shell("cd x && FOO=1 timeout 5 gemini --version"),
    shell("npx -y @google/gemini-cli@latest --help"),
    shell("pnpm dlx @google/gemini-cli"),
    shell("bash -lc 'echo hi | gemini -p x'"),
    shell("'/opt/my tools/gemini' mcp list 2>&1"),
    shell("x=$(gemini -p hi)"),
    shell("echo '{}' >> .gemini/settings.json"),
    shell("cat GEMINI.md", dir_path="src"),
    fetch("(https://www.geminicli.com?ref=x)"),
    fetch("https://github.com/google-gemini/gemini-cli/blob/main/docs/cli/sandbox.md"),
    call("google_web_search", query=".geminiignore syntax"),
]
UNROUTED = [
    read("src/app.py"),
    read(".vscode/settings.json"),
    read(".claude/settings.json"),
    read("hooks/hooks.json"),
    read("docs/NOT-GEMINI.md"),
    read("pyproject.toml"),
    shell("npm test"),
    shell("grep -r gemini src"),
    shell("git commit -m 'fix; gemini --yolo'"),
    shell("npm install @google/gemini-cli"),
    shell("command -v gemini"),
    shell("echo hi > gemini"),
    shell("cat <<EOF\ngemini --yolo\nEOF"),
    shell("python gemini.py"),
    fetch("https://geminicli.com.example.org/docs/"),
    fetch("https://github.com/google-gemini/gemini-cli/pull/1"),
    fetch("https://raw.githubusercontent.com/google-gemini/gemini-cli/main/package.json"),
    call("google_web_search", query="gemini horoscope"),
    call("glob", query="gemini cli"),
]


def need(payload, home):
    return configuration.need(Situation(wire.Event(payload | {"cwd": str(home)})))


@pytest.mark.parametrize(("payload", "evidence"), DOCS.values(), ids=DOCS)
def test_call_brings_its_docs_within_the_budget(real_user, payload, evidence):
    write_files(real_user.project, {"ext/gemini-extension.json": "{}"})
    context = delivered(real_user, payload)
    assert evidence in context
    assert len(context.replace("<", "&lt;").replace(">", "&gt;")) <= 4000


@pytest.mark.parametrize("payload", ROUTED + UNROUTED, ids=lambda p: str(p["tool_input"]))
def test_only_calls_about_the_cli_are_routed(home, payload):
    assert bool(need(payload, home)) == (payload in ROUTED)


def test_flags_are_read_across_lines_and_keys_by_their_whole_path(home):
    assert need(shell("gemini \\\n --yolo -m=x"), home).names == ["--yolo", "-m"]
    text = '{"ui": {"footer": {"hideCWD": true}, "theme": "a:b"}, "general": {}}'
    assert need(read(".gemini/settings.json", text), home).names == [
        "ui", "ui.footer", "ui.footer.hideCWD", "ui.theme", "general",
    ]  # fmt: skip


def test_offer_before_a_call_does_not_count_as_sent(real_user):
    payload = read(".geminiignore") | {"session_id": "one"}
    offer = real_user.hook(*OFFER, payload)
    assert list(offer) == ["hookSpecificOutput"]
    assert delivered(real_user, payload) == context_of(offer) != ""
    assert real_user.hook(*OFFER, payload) == real_user.hook(*DELIVERY, payload) == {}


def test_nothing_is_spent_where_the_host_would_drop_it(real_user):
    payload = read(".geminiignore") | {"session_id": "one"}
    for response in ({"error": {"message": "no such file"}}, {"llmContent": "é" * 31_000}):
        assert delivered(real_user, payload, tool_response=response) == ""
    assert "Ignoring files" in delivered(real_user, payload)


def test_every_route_names_pages_that_exist():
    routes = json.loads((ROOT / "index/tool-calls.json").read_text())
    pages = {page for route in routes["files"] for page in route["pages"]}
    docs = cli_package() / "bundle/docs"
    assert [p for p in pages | {*routes["command_pages"]} if not (docs / f"{p}.md").exists()] == []


def test_matchers_start_the_hooks_only_for_routed_tools():
    hooks = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]
    routed = {payload["tool_name"] for payload, _ in DOCS.values()}
    tools = routed | {"glob", "grep_search", "mcp_files_read_file", "replace_all"}
    groups = hooks["BeforeTool"] + hooks["AfterTool"]
    matched = [{tool for tool in tools if re.search(group["matcher"], tool)} for group in groups]
    assert matched == [{"write_file", "replace"}, routed, routed]


PIECES = ["gemini", "sh", "-c", "cat", "@", "://", *" '\"\\\n;<>={}:"]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(st.characters(exclude_characters="\0"), max_size=2))
)
def test_any_text_can_be_routed(pieces):
    text = "".join(pieces)
    for payload in (shell(text), read("/.gemini/settings.json", text), fetch(text)):
        found = need(payload, "/")
        assert not found or all(isinstance(name, str) for name in found.names)


@pytest.mark.parametrize("page", ["cli/sandbox", "hooks/reference", "hooks"])
def test_a_fetch_brings_that_page_and_no_other(real_user, page):
    reply = real_user.hook(*DELIVERY, fetch(f"https://geminicli.com/docs/{page}"))
    cited = re.findall(r"^Source: .*/docs/(.*?)(?:/index)?\.md", context_of(reply), re.MULTILINE)
    assert cited == [page]
