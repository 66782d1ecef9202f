"""What a request brought back, and the errors for when that is of no use."""

import re
from dataclasses import dataclass
from functools import cached_property

import httpx

from gemdocs_hooks.build.origins.base import label, shown
from gemdocs_hooks.core.errors import GemdocsError

GONE = (404, 410)

_HTML = re.compile(
    r"(?:[\s\ufffd]|<\?xml[^>]*>|<!--(?>.*?-->))*+<(?:!doctype html|html)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
# Markdown too may begin with a brace or a bracket.
_JSON_OR_XML = re.compile(
    r'\s*+(?:(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:|\[\s*+"[^"\n]*+"\s*+(?:,|\]\s*+\Z)'
    r"|(?:\{\s*+\}|\[\s*+\])\s*+\Z|<\?xml)"
)
_BINARY_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf")


class FetchError(GemdocsError):
    """A request that failed. A `passing` failure may well be over by the next try."""

    def __init__(self, url: object, reason: str, status: int = 0, passing: bool = False) -> None:
        remedy = "Check the network, and try again." if passing else "Check the address."
        super().__init__(f"{shown(url)} cannot be read: {label(reason)}.", remedy)
        self.reason = reason
        self.status = status
        self.passing = passing


class NotAPageError(FetchError):
    """The site reports success, but sends something else than the page."""


class EmptyPageError(NotAPageError):
    """There is nothing to read, at least without running the page's scripts."""


@dataclass(frozen=True)
class HttpReply:
    url: httpx.URL  # after redirects
    status: int
    headers: httpx.Headers
    body: bytes
    asked: httpx.URL
    is_temporary: bool = False  # a redirect on the way said that it was no move

    @property
    def has_length(self) -> bool:
        """Whether a cut would have shown. gzip gives the length at its end."""
        return "content-length" in self.headers or "gzip" in self.headers.get(
            "content-encoding", ""
        )

    @property
    def is_framed(self) -> bool:
        """Whether a break in our own connection would have shown, if not one behind a proxy."""
        return self.has_length or "transfer-encoding" in self.headers

    @property
    def charset(self) -> str | None:
        return self._response.charset_encoding

    @cached_property
    def text(self) -> str:
        return self._decoded.removeprefix("\ufeff").replace("\r\n", "\n").replace("\0", "")

    @cached_property
    def is_html(self) -> bool:
        """Whether it is an HTML page. Markdown too may begin with a tag."""
        if _HTML.match(self.text):
            return True
        text = self.text.strip()
        if not text.startswith("<") or not text.endswith(">") or re.search(r"\n\n#+ ", text):
            return False
        # The outer tags are optional.
        return "html" in self._content_type or "</body>" in text.lower()

    @property
    def is_binary(self) -> bool:
        """A stray NUL, as some generators write one, does not make it so."""
        if self.is_html:
            return False
        nuls = self._decoded.count("\0")
        is_garbled = (nuls + self._decoded.count("\ufffd")) * 10 > len(self._decoded)
        return (nuls > 0 and is_garbled) or self._content_type.startswith(_BINARY_TYPES)

    @property
    def is_data(self) -> bool:
        """Whether it is JSON or XML, in which servers report their errors."""
        if self.is_html:
            return False
        return bool(_JSON_OR_XML.match(self.text)) or self._content_type.endswith("json")

    @property
    def _content_type(self) -> str:
        return str(self.headers.get("content-type", "")).partition(";")[0].strip().lower()

    @cached_property
    def _response(self) -> httpx.Response:
        kind = [pair for pair in self.headers.raw if pair[0].lower() == b"content-type"]
        return httpx.Response(200, headers=kind, content=self.body)

    @cached_property
    def _decoded(self) -> str:
        try:
            return self._response.text
        except (TypeError, ValueError, AssertionError):  # codecs such as "hex" make no text
            raise FetchError(self.url, "its charset is not one for text") from None
