"""A page's bytes as text."""

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.pages.limits import refuse_if_too_long
from gemdocs_hooks.core.files import decode
from gemdocs_hooks.core.safety import visible

_BINARY = "it is binary, not text"


def text_of(original: Original) -> str:
    """The text, without a byte order mark or NULs. Raises ValueError if it cannot be a page."""
    text = decode(original.data)
    # One damaged byte must not turn a page of UTF-8 into another script. Each character beyond
    # ASCII saves at least one place, and U+FFFD itself two, so sound UTF-8 always passes.
    if 2 * text.count("\ufffd") > len(original.data) - len(text):
        text = _in_another_encoding(original)
    if "\0" in text and 2 * len(visible(text)) < len(text.replace("\r", "")):
        raise ValueError(_BINARY)
    refuse_if_too_long(text)
    return text.replace("\0", "")


def _in_another_encoding(original: Original) -> str:
    """By the byte order mark, the server's word, the page's own `<meta>`, or else a guess."""
    # Nearly every page is UTF-8, and need not wait for these to load.
    import chardet
    import webencodings

    data = original.data
    guess = chardet.detect(
        data,
        max_bytes=len(data),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        exclude_encodings=["utf-16-le", "utf-16-be"],  # without a mark, any bytes can pass for it
    )
    if guess["encoding"] is None:
        raise ValueError(_BINARY)
    # Browsers take a name such as ISO-8859-1 or Shift_JIS for a larger set than Python does.
    if declared := webencodings.lookup(original.charset or ""):
        return webencodings.decode(data, declared)[0]
    return data.decode(guess["encoding"], "replace")
