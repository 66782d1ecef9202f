"""JSON through the standard library's C accelerator alone.

Importing `json` pulls in `re` and `enum`, which takes longer than starting the interpreter.
"""

import _json

from gemdocs_hooks.core.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = _json.make_scanner(_Options)  # type: ignore[arg-type]


def loads(text: str) -> "Any":
    """The first value in the text. Raises ValueError if it is not JSON or is cut short."""
    try:
        return _scan(text.lstrip(), 0)[0]
    # The scanner raises SystemError in place of JSONDecodeError while `json` is not imported.
    except (StopIteration, SystemError, RecursionError, ValueError):
        raise ValueError("not valid JSON") from None


def dumps(value: object, default: "Any" = str) -> str:
    """Strict, ASCII-only JSON. `default` turns other objects into values that JSON has."""
    encode = _json.make_encoder(
        None, default, _json.encode_basestring_ascii, None, ":", ",", False, False, False
    )
    return "".join(encode(value, 0))


def read_object(path: str) -> "dict[str, Any]":
    """The object in a file, which may hold comments as the host's do. A bad file is empty."""
    try:
        value = loads(blank_comments(read_text(path)))
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def blank_comments(text: str) -> str:
    """Replace `//` and `/* */` comments with spaces, as the host does; positions stay the same."""
    kept, done, at = [], 0, 0
    while (slash := text.find("/", at)) >= 0:
        quote = text.find('"', at, slash)
        while quote >= 0 and (at := _string_end(text, quote)) <= slash:
            quote = text.find('"', at, slash)
        if quote >= 0:
            continue
        closer = {"/": "\n", "*": "*/"}.get(text[slash + 1 : slash + 2])
        if closer is None:
            at = slash + 1
            continue
        end = text.find(closer, slash + 2)
        at = len(text) if end < 0 else end + len(closer)
        kept += [text[done:slash], *(c if c in "\r\n" else " " for c in text[slash:at])]
        done = at
    return "".join(kept) + text[done:]


def _string_end(text: str, quote: int) -> int:
    at = quote + 1
    while at < len(text) and text[at] != '"':
        at += 2 if text[at] == "\\" else 1
    return at + 1
