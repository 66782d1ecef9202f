"""A reply that was cut off replaces nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.origins.site.sketch import Sketch
from tests.origins.published import FULL_TEXTS, MARKDOWN, NAMES, assert_kept
from tests.support.site import Answer, without_length


def line_ends(text):
    return [at + 1 for at, character in enumerate(text.rstrip()) if character == "\n"]


def in_one_chunk(text):
    """As a proxy hands on what it got before its own connection broke."""
    chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(text.encode()), text.encode())
    return Answer(chunks, headers={"Content-Length": "", "Transfer-Encoding": "chunked"})


@pytest.mark.parametrize("path", ["/llms.txt", "/glazing.md"])
def test_a_cut_behind_a_proxy_changes_nothing(site, library, path):
    library.add(site.publish(MARKDOWN))
    whole = site.pages[path]
    site.pages[path] = in_one_chunk(whole[: line_ends(whole)[-1]])
    assert_kept(library, MARKDOWN)
    site.pages[path] = in_one_chunk(whole + "And more")
    assert library.sync().error == ""


def test_a_list_that_is_cut_short_removes_nothing(site, library):
    library.add(site.publish(MARKDOWN))
    whole = site.pages["/llms.txt"]
    for end in [*line_ends(whole), len(whole) - 3, len(whole) - 12, len(whole) // 2]:
        site.pages["/llms.txt"] = without_length(whole[:end])
        assert_kept(library, MARKDOWN)


@pytest.mark.parametrize("form", FULL_TEXTS)
def test_a_full_text_that_is_cut_short_changes_nothing(site, library, form):
    whole = site.pages["/llms-full.txt"] = FULL_TEXTS[form]
    library.add(f"{site.url}/llms-full.txt")
    before = library.texts
    for end in [*line_ends(whole), len(whole) - 4, len(whole) // 2]:
        site.pages["/llms-full.txt"] = without_length(whole[:end])
        assert library.sync(force=True).error and library.texts == before


def test_a_page_that_is_cut_short_is_not_stored(docs, library, before):
    whole = docs.site.pages[docs.path("glazing")]
    for end in (*line_ends(whole), len(whole) // 2, len(whole) - 20):
        docs.site.pages[docs.path("glazing")] = without_length(whole[:end])
        assert library.sync(force=True).error and library.texts == before


def test_a_cut_within_a_link_or_a_sentence_shows_at_the_first_add(site, library):
    url = site.publish(MARKDOWN | {"drying": without_length(MARKDOWN["drying"][:30])})
    site.pages["/llms.txt"] = without_length(site.pages["/llms.txt"][:-6])
    assert "cut short" in library.add(url).error and "drying" not in library.texts


def test_a_server_that_never_gives_a_length_can_still_change_its_pages(site, library):
    def publish(pages):
        site.pages.clear()
        url = site.publish(pages)
        site.pages = {path: without_length(body) for path, body in site.pages.items()}
        return url

    library.add(publish(MARKDOWN))
    edited = {name: f"# {name}\n\nShorter.\n" for name in NAMES[:-1]}
    publish(edited)
    assert library.sync().error == "" and library.texts == edited


@given(st.text(min_size=1), st.data())
def test_a_sketch_knows_every_beginning_of_its_text(text, data):
    text += "."
    sketch = Sketch.of(text)
    assert sketch.begins_with(text[: data.draw(st.integers(0, len(text) - 1))])
    assert not sketch.begins_with(text)
