"""A large page, of HTML or Markdown, takes memory and time in proportion, or is refused."""

import subprocess
import sys

import pytest

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.decoding import text_of
from gemdocs_hooks.build.formats.html import convert
from gemdocs_hooks.build.pages import blocks, outline
from gemdocs_hooks.build.pages.limits import MOST_LINES
from tests.pages.reading import checked_text, passages
from tests.support.packages import ROOT

LONG_LIST = """
import re
from tests.formats.html_pages import as_read
items = "".join(f"<li>i{number}</li>" for number in range(120_000))
assert as_read(f"<ul>{items}</ul><h2>End</h2>").count("- i") == 120_000
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads its peak memory from /proc")
def test_a_very_long_list_fits_in_little_memory():
    kilobytes = subprocess.check_output([sys.executable, "-c", LONG_LIST], cwd=ROOT)
    assert int(kilobytes) < 200_000


REFUSED = {
    "elements": ("<br>" * 500_001, "more than 500,000 HTML elements"),
    "attributes": ("<p " + "a=1 " * 20_001 + ">", "more than 20,000 attributes"),
    "characters": ("a" * 8_000_001, "more than 8,000,000 characters"),
    "lines": ("\n" * 500_001, "more than 500,000 lines"),
    "merged cells": (
        f"<table><tr><td rowspan=0 colspan=99>{'a' * 9999}<td>b" + "<tr><td>b" * 99,
        "would add over",
    ),
    "indents": ("<ul><li>" * 50 + "<pre>" + "a\n" * 100_000, "would add over"),
}


@pytest.mark.parametrize(("page", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_page_past_a_limit_is_refused(page, cause):
    with pytest.raises(ValueError, match=cause):
        convert(Original(page.encode()))


def test_a_page_of_too_many_lines_is_refused_and_one_that_is_stored_says_so():
    page = "first" + "\n" * (MOST_LINES + 1) + "last"
    with pytest.raises(ValueError, match="lines"):
        text_of(Original(page.encode()))
    assert "The rest of this page is left out" in checked_text(page)


def test_a_table_in_markdown_that_would_grow_too_much_keeps_its_words():
    page = f"<table><tr><td rowspan=0 colspan=99>{'a ' * 9999}" + "<tr><td>b" * 99 + "</table>"
    assert checked_text(page).split().count("b") == 99


def test_a_page_read_in_parts_is_cut_as_if_it_were_read_whole(monkeypatch):
    page = "## A\n\ntext\nmore\n\n- `a`: b\n\n  c\n  - d\n- e\n\n> f\n>\n> g\n\nH\n--\n\n" * 9
    whole = passages(page)
    for rows in range(1, 20):
        monkeypatch.setattr(blocks, "_USUAL_ROWS", rows)
        assert passages(page) == whole


def test_past_its_share_of_blocks_and_sections_a_page_loses_no_word(monkeypatch):
    monkeypatch.setattr(blocks, "_USUAL_ROWS", 5)
    monkeypatch.setattr(blocks, "_MOST_INNER_BLOCKS", 5)
    monkeypatch.setattr(outline, "MOST_SECTIONS", 5)
    page = "".join(f"## a{n}\n\n- b{n}\n  ```\n  c{n}\n  ```\n\n> d{n}\n\n" for n in range(20))
    words = {f"{letter}{n}" for letter in "abcd" for n in range(20)}
    assert words <= set(checked_text(page).split())
