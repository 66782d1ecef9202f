"""What a page's HTML says besides its text: where it leads, and whether it is a page at all."""

import re
from functools import cached_property
from typing import Any

import httpx
from lxml import etree  # type: ignore[import-untyped, unused-ignore]

from gemdocs_hooks.build.origins.site.addresses import resolve_link
from gemdocs_hooks.build.origins.site.reply import HttpReply

# In characters of the page's own text.
MAX_PLACEHOLDER = 40
MAX_SHELL = 200
MAX_FORWARDER = 500
MAX_SIGN_IN = 1500

_UNSEEN = ("script", "style", "noscript", "template", "svg")
_AROUND = ("head", "nav", "footer", "aside", "dialog", "noframes")
_REFRESH = re.compile(
    r"\s*(?P<delay>\d{1,9})[\d.]*+\s*+[;,\s]?\s*+(?:url\s*=\s*)?['\"]?(?P<target>[^'\"]+)",
    re.IGNORECASE,
)
_LINKS = (
    "//a[not(@download or contains(@rel, 'nofollow') or @title='Print this book')]/@href"
    " | //area/@href | //frame/@src | //link[@rel='next' or @rel='index' or @rel='search']/@href"
)
_STRUCTURE = "//h1 | //h2 | //h3 | //h4 | //pre | //table | //li | //dl"


class HtmlPage:
    def __init__(self, reply: HttpReply) -> None:
        self._url = reply.url
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
        root = etree.fromstring(reply.text.encode(errors="replace"), parser)
        self._root: Any = etree.Element("html") if root is None else root
        self._has_script = self._root.find(".//script") is not None
        etree.strip_elements(self._root, *_UNSEEN, with_tail=False)
        self.targets: list[str] = self._root.xpath(_LINKS, smart_strings=False)
        self._bases: list[str] = self._root.xpath("//base/@href")
        self._refreshes = [
            meta.get("content", "")
            for meta in self._root.iter("meta")
            if meta.get("http-equiv", "").lower() == "refresh"
        ]
        self._keep_own_text()

    @cached_property
    def base(self) -> httpx.URL:
        """What its links are relative to."""
        stated = resolve_link(self._url, self._bases[0]) if self._bases else None
        return stated or self._url

    @property
    def forward(self) -> httpx.URL | None:
        """The address that a browser would show in its place."""
        for content in self._refreshes:
            refresh = _REFRESH.match(content)
            if refresh and (int(refresh["delay"]) == 0 or len(self._text) < MAX_FORWARDER):
                return resolve_link(self.base, refresh["target"])
        frames = self._root.xpath("//frame/@src")
        # Menus come first in a set of frames.
        return resolve_link(self.base, frames[-1]) if frames else None

    @property
    def is_sign_in(self) -> bool:
        """A page about such forms has code, or more to say."""
        if len(self._text) > MAX_SIGN_IN or self._root.xpath("//pre"):
            return False
        return any(kind.lower() == "password" for kind in self._root.xpath("//input/@type"))

    @property
    def is_shell(self) -> bool:
        """Whether it only holds the place for what a script would fill in."""
        is_placeholder = len(self._text) < MAX_PLACEHOLDER
        if is_placeholder and self._text.endswith(("...", "…")):
            return True
        if len(self._text) > MAX_SHELL or self._root.xpath(_STRUCTURE):
            return False
        return not self._root.xpath("//p") or (is_placeholder and self._has_script)

    @property
    def content(self) -> int:
        """The same for two replies that say the same and link in the same words."""
        return hash((self._text, *self.targets))

    def _keep_own_text(self) -> None:
        etree.strip_elements(self._root, *_AROUND, with_tail=False)
        for element in self._root.xpath("/html/body/header | //form[@hidden]"):
            element.clear(keep_tail=True)

    @cached_property
    def _text(self) -> str:
        return " ".join(self._root.xpath("string()").split())
