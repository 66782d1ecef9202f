"""Picks the sentences of a prompt that are worth reading: in a long one, the question is buried."""

EDGE = 2500
SEARCHED_EDGE = 600_000
LONGEST_SENTENCE = 400
MOST_CHARACTERS = 1100
MOST_MARKED_LINES = 6
_QUESTION_STARTS = (
    "how ", "why ", "what", "where ", "which ", "can ", "could ", "is there", "does ", "do i ",
    "please ", "i want", "i need", "i'd like", "anyway", "also, ", "btw",
)  # fmt: skip
_QUESTION_MARKS = ("?", "？")


def sentences(prompt: str, names: list[str]) -> list[tuple[str, bool]]:
    """Sentences in order, each with whether it is the one that asks. `names` are the sources'."""
    found = list(dict.fromkeys(s for line in _lines(prompt, names) for s in _split(line)))
    if len(found) < 2:
        return [(sentence, True) for sentence in found]
    is_prose = [_is_prose(sentence) for sentence in found]
    prose = [at for at in range(len(found)) if is_prose[at]] or [len(found) - 1]
    asking = [at for at in prose if _asks(found[at])] or prose[-1:]

    def urgency(at: int) -> tuple[bool, bool, bool, bool, bool, int]:
        lowered = found[at].lower()
        is_named = any(name in lowered for name in names)
        is_error = "error" in lowered or "fail" in lowered
        distance = min(abs(at - ask) for ask in asking[-3:])
        return at in asking[-3:], is_named, at == prose[0], is_prose[at], is_error, -distance

    kept, size = [], 0
    for at in sorted(range(len(found)), key=urgency, reverse=True):
        if size + len(found[at]) <= MOST_CHARACTERS:
            kept.append(at)
            size += len(found[at])
    return [(found[at], at in asking) for at in sorted(kept)]


def _lines(prompt: str, names: list[str]) -> list[str]:
    """The head and the tail, and the few lines between them that ask or name a source."""
    if len(prompt) <= 2 * EDGE:
        return prompt.splitlines()
    middle = prompt[EDGE - LONGEST_SENTENCE : LONGEST_SENTENCE - EDGE]
    if len(middle) > 2 * SEARCHED_EDGE:
        middle = middle[:SEARCHED_EDGE] + middle[-SEARCHED_EDGE:]
    marked = []
    for mark in (
        "?\n",
        "?\r",
        "? ",
        "？",
        "ow do ",
        "ow can ",
        *(name[1:] for name in names),
    ):
        end = len(middle)
        for _ in range(MOST_MARKED_LINES):
            # A search for one character is many times faster than a search for several.
            if mark[0] not in middle or (end := middle.rfind(mark, 0, end)) < 0:
                break
            before = middle[max(0, end - LONGEST_SENTENCE) : end].rpartition("\n")[2]
            marked.append(before + middle[end : end + LONGEST_SENTENCE].partition("\n")[0])
    return [*prompt[:EDGE].splitlines(), *marked[::-1], *prompt[-EDGE:].splitlines()]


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
