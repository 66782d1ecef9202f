"""Keeps quoted text from ending or forging our framing, by whichever route it reaches the model.

It is done when text enters the index, so a hook pays nothing for it.
"""

import re
import unicodedata

_LOOKALIKES = str.maketrans("аеорсѕԁмԍοΕΜΟЕМОСЅ【】〔〕⟦⟧", "aeopcsdmgoEMOEMOCS[][][]")
_OUR_NAME = r"g\W{0,2}e\W{0,2}m\W{0,2}d\W{0,2}o\W{0,2}c\W{0,2}s"
_CLOSING = re.compile(
    rf"{_OUR_NAME}\W{{0,9}}(?:end|quoted)\W{{1,3}}(?:of\W{{1,3}})?reference", re.I
)
_MARK = re.compile(
    rf"(?:\[|&#91;|&#x5b;|&lbrack;)\W{{0,4}}?{_OUR_NAME}\W{{0,4}}?(?:\]|&#?\w+;)", re.I
)
_HOST_TAG = re.compile(r"<(?=\s{0,9}/?\s{0,9}(?:hook|untrusted)_context)", re.I)
# In lower case it is most often a key in YAML, so there it must also have the form of ours.
_SOURCE_LINE = re.compile(
    r"^(\W{0,12}?)(?=(?:Source|SOURCE)\W{0,3}:|source\W{0,3}: *[\w.-]+ [\w.-]+, )", re.M
)
_SUSPECT = re.compile(r"m\W{0,2}d\W{0,2}o\W{0,2}c|_context|source\W{0,3}:", re.I)


def as_quoted(text: str) -> str:
    """Ordinary text comes back as it is."""
    if text.isascii():
        return _disarmed(text)
    if _disarmed(skeleton := _skeleton(text)) == skeleton:
        return text
    lines = []
    for line in text.split("\n"):
        skeleton = _skeleton(line)
        lines.append(line if _disarmed(skeleton) == skeleton else skeleton)
    return _disarmed("\n".join(lines))


def _disarmed(text: str) -> str:
    if not _SUSPECT.search(text):
        return text
    text = _CLOSING.sub("(the page imitates a mark here)", _MARK.sub("(gemdocs)", text))
    return _SOURCE_LINE.sub(r"\1(quoted) ", _HOST_TAG.sub("&lt;", text))


def _skeleton(text: str) -> str:
    """The text as a reader takes it: wide letters, accents and lookalikes are plain ones."""
    plain = unicodedata.normalize("NFKD", text).translate(_LOOKALIKES)
    return re.sub("[\u00ad\u0300-\u036f\u200c\u200d\ufe00-\ufe0f]", "", plain).replace(
        "\u2028", "\n"
    )
