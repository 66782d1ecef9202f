"""A text that arrived for a page, beside all that is known of the page that was due."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import httpx

from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.fulltext import leaves_code_open
from gemdocs_hooks.build.origins.site.reply import HttpReply
from gemdocs_hooks.build.origins.site.sketch import Sketch, heading_checksum
from gemdocs_hooks.build.origins.site.steady_text import (
    Wording,
    has_phrase,
    heading_of,
    steady_words,
)
from gemdocs_hooks.build.store.shelf import Page

CUT_SHORT = "it came with no length, and seems cut short"
SHORT = 2000  # characters; a notice rarely has more to say
SUBSTANTIAL = 300
MIN_NAME = 4  # a shorter name is found in any text

_OUTER_TAG = re.compile(r"<(?:html|body)\b", re.IGNORECASE)
_OUTER_END = re.compile(r"</(?:html|body)>", re.IGNORECASE)


@dataclass(eq=False)
class Arrival:
    path: str  # as the listing has it
    page: Page
    data: bytes  # the Markdown
    asked: httpx.URL
    url: httpx.URL  # after redirects
    is_temporary: bool  # a redirect on the way said that it was no move
    names: tuple[str, ...]  # what the listing and the stored page call it
    stored: Page | None
    sketch: Sketch | None  # of the stored page

    @property
    def text(self) -> str:
        return self.data.decode()

    @cached_property
    def size(self) -> int:
        return len(self.text)

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.text, self.asked, (self.path, *self.names))

    @cached_property
    def key(self) -> str:
        return addresses.address_key(self.url)

    @property
    def is_short(self) -> bool:
        return self.size <= SHORT

    @property
    def is_moved(self) -> bool:
        return self.page.path != self.path

    @property
    def is_diverted(self) -> bool:
        """Whether the request ended at another page than the last time."""
        if self.stored and addresses.address_key(httpx.URL(self.stored.origin)) == self.key:
            return False
        return self.is_moved

    @property
    def is_told_way_back(self) -> bool:
        """Whether it ended at an address such as /login?next=/page."""
        return addresses.leads_back(self.url, self.asked)

    @property
    def kept_its_name(self) -> bool:
        name = addresses.last_segment(self.url)
        return self.is_moved and bool(name) and name == addresses.last_segment(self.asked)

    @cached_property
    def resembles_stored(self) -> bool:
        return self.sketch is not None and self.sketch.resembles(self.text)

    @cached_property
    def has_its_heading(self) -> bool:
        """Whether its heading is the stored one, or a name that the page goes by."""
        heading = heading_of(self.text)
        if self.sketch and self.sketch.heading and self.sketch.heading == heading_checksum(heading):
            return True
        words = steady_words(heading)
        # `/setup` has the words of the name, but is the address.
        is_address = unquote(addresses.path_of(self.asked)) in heading and self.asked.path != "/"
        return bool(words) and not is_address and words in map(steady_words, self.names)

    @property
    def names_itself_in_heading(self) -> bool:
        return any(has_phrase(self.wording.heading, name) for name in self.names)

    @property
    def mentions_its_name(self) -> bool:
        return any(self.wording.mentions(name) for name in self.names if len(name) >= MIN_NAME)

    @property
    def has_shrunk(self) -> bool:
        """Whether a few lines are left of a page that had much more."""
        if not self.sketch or not self.is_short:
            return False
        return self.sketch.size >= SUBSTANTIAL and self.size * 2 < self.sketch.size

    @property
    def comes_from_other_software(self) -> bool:
        if not self.stored:
            return False
        had_validators = bool(self.stored.etag or self.stored.last_modified)
        has_validators = bool(self.page.etag or self.page.last_modified)
        lost_validators = had_validators and not has_validators
        return lost_validators or self.stored.converted != self.page.converted


def is_cut_short(reply: HttpReply, text: str, sketch: Sketch | None) -> bool:
    """Whether the text at the end of a reply broke off, where HTTP would not have shown that."""
    if reply.has_length:
        return False
    if sketch and sketch.begins_with(text) and not _closes_html(reply):
        return True
    return not reply.is_framed and _breaks_off(reply, text)


def _breaks_off(reply: HttpReply, text: str) -> bool:
    if reply.is_html:
        return bool(_OUTER_TAG.search(reply.text)) and not _closes_html(reply)
    last = reply.text[-1:]
    stops_in_a_sentence = last.isalnum() or last in (" ", ",", "\ufffd")
    return (stops_in_a_sentence and "\n" in reply.text) or leaves_code_open(text)


def _closes_html(reply: HttpReply) -> bool:
    return reply.is_html and bool(_OUTER_END.search(reply.text))
