"""Picks the sentences of a prompt that are worth reading: in a long one, the question is buried."""

EDGE = 2500
SEARCHED_EDGE = 600_000
LONGEST_SENTENCE = 400
MOST_CHARACTERS = 1100
MOST_MARKED_LINES = 6
MOST_NAMES_SEARCHED = 6
_QUESTION_STARTS = (
    "how ", "why ", "what", "where ", "which ", "can ", "could ", "is there", "does ", "do i ",
    "please ", "i want", "i need", "i'd like", "anyway", "also, ", "btw",
)  # fmt: skip
_QUESTION_MARKS = ("?", "？")
_SIGNS_OF_ASKING = ("?\n", "?\r", "? ", "？", "ow do ", "ow can ")


def sentences(prompt: str, names: list[str]) -> list[tuple[str, bool]]:
    """Sentences in order, each with whether it is the one that asks. `names` are the sources'."""
    found = _distinct([s for line in _lines(prompt, names) for s in _split(line)])
    if len(found) < 2:
        return [(sentence, True) for sentence in found]
    prose, asking = _prose_and_asking(found)
    return [(found[at], at in asking) for at in _most_urgent(found, prose, asking[-3:], names)]


def _distinct(found: list[str]) -> list[str]:
    """One line of a log stands for those that differ from it only in their numbers."""
    by_words: dict[bytes, str] = {}
    for sentence in found:
        words = sentence.encode("utf-8", "replace").translate(None, b"0123456789")
        by_words.setdefault(words, sentence)
    return list(by_words.values())


def _prose_and_asking(found: list[str]) -> tuple[list[int], list[int]]:
    """Their places. Where none qualifies, the last one stands in."""
    prose = [at for at, sentence in enumerate(found) if _is_prose(sentence)] or [len(found) - 1]
    return prose, [at for at in prose if _asks(found[at])] or prose[-1:]


def _most_urgent(
    found: list[str], prose: list[int], asking: list[int], names: list[str]
) -> list[int]:
    """The places of as many sentences as are read."""
    if sum(map(len, found)) <= MOST_CHARACTERS:
        return list(range(len(found)))
    whole = " ".join(found).lower()
    names = [name for name in names if name in whole]

    def urgency(at: int) -> tuple[bool, bool, bool, bool, bool, int]:
        lowered = found[at].lower()
        is_named = any(name in lowered for name in names)
        is_error = "error" in lowered or "fail" in lowered
        distance = min([abs(at - ask) for ask in asking])
        return at in asking, is_named, at == prose[0], at in prose, is_error, -distance

    kept = []
    size = 0
    for at in sorted(range(len(found)), key=urgency, reverse=True):
        if size + len(found[at]) <= MOST_CHARACTERS:
            kept.append(at)
            size += len(found[at])
    return sorted(kept)


def _lines(prompt: str, names: list[str]) -> list[str]:
    """The head and the tail, and the few lines between them that ask or name a source."""
    if len(prompt) <= 2 * EDGE:
        return prompt.splitlines()
    middle = prompt[EDGE - LONGEST_SENTENCE : LONGEST_SENTENCE - EDGE]
    if len(middle) > 2 * SEARCHED_EDGE:
        middle = middle[:SEARCHED_EDGE] + middle[-SEARCHED_EDGE:]
    # Without its first letter, a name is found with or without a capital.
    marks = [*_SIGNS_OF_ASKING, *[name[1:] for name in names[:MOST_NAMES_SEARCHED]]]
    marked = [line for mark in marks for line in _last_lines_with(mark, middle)]
    return [*prompt[:EDGE].splitlines(), *marked[::-1], *prompt[-EDGE:].splitlines()]


def _last_lines_with(mark: str, text: str) -> list[str]:
    lines: list[str] = []
    # A search for one character is many times faster than a search for several.
    at = text.rfind(mark) if mark[0] in text else -1
    while at >= 0 and len(lines) < MOST_MARKED_LINES:
        before = text[max(0, at - LONGEST_SENTENCE) : at].rpartition("\n")[2]
        lines.append(before + text[at : at + LONGEST_SENTENCE].partition("\n")[0])
        at = text.rfind(mark, 0, at)
    return lines


def _split(line: str) -> list[str]:
    for end in (". ", "? ", "! ", "。", "？"):
        line = line.replace(end, end + "\n")
    parts = []
    for sentence in filter(None, map(str.strip, line.split("\n"))):
        if len(sentence) > LONGEST_SENTENCE:
            parts.append(sentence[: LONGEST_SENTENCE // 2])
        parts.append(sentence[-LONGEST_SENTENCE:])
    return parts


def _is_prose(sentence: str) -> bool:
    words = sentence.split()
    plain = sum([word.strip(".,?!:").replace("'", "").isalpha() for word in words])
    return plain >= 0.6 * len(words) or sentence.endswith(_QUESTION_MARKS)


def _asks(sentence: str) -> bool:
    return sentence.endswith(_QUESTION_MARKS) or sentence.lower().startswith(_QUESTION_STARTS)
