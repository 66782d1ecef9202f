"""The README's examples do what it shows, and the manual's links lead somewhere."""

import re
import shutil
import subprocess

import pytest

from gemdocs_hooks.build.pages.outline import outline
from tests.hooks.events import call, delivered
from tests.support.packages import ROOT
from tests.support.stacks import depend_on
from tests.support.user import context_of

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.MULTILINE | re.DOTALL)


def test_the_exchange_is_real(real_user):
    exchange, quoted, remark = blocks("text")
    depend_on(real_user.project, "httpx==0.28.1")
    real_user.trust(real_user.project)
    real_user.gemdocs("sync")
    question, notice, _, coding = exchange.splitlines()
    reply = real_user.hook("gemdocs-prompt", "BeforeAgent", {"prompt": question[2:]})
    assert reply["systemMessage"].partition(" and ")[0] == notice[2:].partition(" and ")[0]
    assert quoted in context_of(reply)
    assert real_user.ask(coding[2:]) == ""
    write = call("write_file", file_path="a.py", content="import httpx\nhttpx.Client(proxies={})\n")
    assert remark.strip() in delivered(real_user, write)
    assert "enableAutoUpdate" in real_user.ask("how do I stop gemini from updating itself?")


def test_each_command_prints_the_lines_shown(real_user):
    shutil.copytree(ROOT / "docs", real_user.project / "docs")
    env = real_user.env | {"PATH": f"{real_user.fixed}:{real_user.env['PATH']}"}
    steps = re.split(r"^\$ ", "".join(blocks("console")), flags=re.MULTILINE)[1:]
    assert len(steps) > 3
    for command, *shown in map(str.splitlines, steps):
        done = subprocess.run(
            command, shell=True, cwd=real_user.project, env=env, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == ("check" in command, ""), command
        assert set(shown) <= set(done.stdout.splitlines()), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_open(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in [s.anchor for s in outline(target.read_text(), "").sections], anchor
