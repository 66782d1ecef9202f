"""The words of a reply, without what a server writes anew into each: ids, times, the address."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

import httpx

from gemdocs_hooks.build.origins.site.addresses import last_segment

HEADING_WITHIN = 2000
SAMPLED = 1500  # characters from each of the start, the middle and the end of a long text
MIN_ID_DIGITS = 3
MIN_BYTES = 6

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # scripts with no spaces between words
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_LINK_TARGET = re.compile(r"\]\([^()\s]*+\)|\[#[^\[\]\s]*+\]")
_HEADING = re.compile(r"^(?:#{1,6} |title:)(.+)|^(.+)\n=+$", re.MULTILINE)
_TOKEN = re.compile(r"[\w.:%~/?=&+@-]+", re.ASCII)
_NUMBER = re.compile(r"[0-9]+")


class Wording(NamedTuple):
    heading: tuple[str, ...]
    body: tuple[str, ...]

    @classmethod
    def of(cls, text: str, url: httpx.URL, names: Iterable[str] = ()) -> "Wording":
        """A number in one of the page's `names` is no id: it is what tells step 2 from step 3."""
        echo = _Echo(url, names)
        heading = _HEADING.search(text, 0, HEADING_WITHIN)
        if not heading:
            return cls((), echo.other_words(_sample(text), MIN_ID_DIGITS))
        body = text[: heading.start()] + text[heading.end() :]
        return cls(echo.other_words(heading[0], MIN_ID_DIGITS), echo.other_words(_sample(body), 1))

    @property
    def says_something(self) -> bool:
        return len("".join(self.heading + self.body).encode(errors="replace")) >= MIN_BYTES

    def is_like(self, other: "Wording") -> bool:
        """Whether it adds next to nothing to the other's words."""
        words = {*self.heading, *self.body}
        added = words.difference(other.heading, other.body)
        return len(added) <= max(2, len(words) // 10) and len(added) * 2 < len(words)

    def mentions(self, name: str) -> bool:
        return has_phrase(self.heading + self.body, name)


def steady_words(text: str) -> list[str]:
    """Without link targets and anchors, which a conversion may write in more than one way."""
    return _WORD.findall(_LINK_TARGET.sub(" ", text).lower())


def heading_of(text: str) -> str:
    heading = _HEADING.search(text, 0, HEADING_WITHIN)
    return (heading[1] or heading[2]) if heading else ""


def has_phrase(words: Iterable[str], phrase: str) -> bool:
    wanted = " ".join(steady_words(phrase))
    return bool(wanted) and f" {wanted} " in f" {' '.join(words)} "


class _Echo:
    """What a notice may repeat of the request that it answers."""

    def __init__(self, url: httpx.URL, names: Iterable[str]) -> None:
        self._path = url.path.lower()
        self._file = self._path.rpartition("/")[2]
        self._name = last_segment(url).lower()
        self._own_numbers = _numbers(" ".join(names))

    def other_words(self, text: str, id_digits: int) -> tuple[str, ...]:
        text = text.replace("\\", "").lower()
        if not self._path.isascii() or " " in self._path:  # it would not be one token
            text = text.replace(self._path, "/")

        def blanked(token: re.Match[str]) -> str:
            if token[0].isalpha():
                return token[0]
            is_echo = self._is_address(token[0]) or self._is_id(token[0], id_digits)
            return " " if is_echo else token[0]

        return tuple(steady_words(_TOKEN.sub(blanked, _LINK_TARGET.sub(" ", text))))

    def _is_address(self, token: str) -> bool:
        token = unquote(token).lower()
        if "://" in token or ("." in self._file and self._file in token):
            return True
        return "/" in token and bool(self._name) and self._name in token

    def _is_id(self, token: str, id_digits: int) -> bool:
        digits = sum(map(str.isdigit, token))
        return digits >= id_digits and not _numbers(token) <= self._own_numbers


def _numbers(text: str) -> set[str]:
    return {number.lstrip("0") for number in _NUMBER.findall(text)}


def _sample(text: str) -> str:
    if len(text) <= 3 * SAMPLED:
        return text
    lines = text.split("\n")
    # Whole lines, so that an id of another length does not shift the cut.
    middle = "\n".join(lines[len(lines) // 2 :])
    parts = [text[:SAMPLED].rpartition("\n")[0], middle[:SAMPLED].rpartition("\n")[0]]
    parts.append(text[-SAMPLED:].partition("\n")[2])
    return "\n".join(parts) if all(parts) else text
