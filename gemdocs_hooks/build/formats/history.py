"""The names that a doc speaks of as things of the past."""

import re

LONGEST_SENTENCE = 300
_CUES = (
    "enamed",
    "ormerly",
    "reviously",
    "eplace",
    "emoved",
    "no longer",
    "used to be",
    "upersede",
)
_TELLS_OF_PAST = re.compile(
    r"(?i)\b(renamed|formerly|previously (called|known|named|available)|used to be|supersedes"
    r"|(replaces|replacement for|replaced)( the)?( \w+)? `|removed (the )?`"
    r"|(was|been|were|is|are) (removed|replaced)"
    r"|no longer (supported|available|exists?|accepted|takes|accepts))"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) +(?=[A-Z`])|\n+ *")
_QUOTED_NAME = re.compile(r"[`*'\"](?:\w+\.)*([A-Za-z]\w{2,})(?:\(\)|=\w*)?[`*'\"]")


def history_in(doc: str, parameters: dict[str, str]) -> dict[str, str]:
    """Each name in a sentence about a renaming or a removal, with that sentence."""
    history: dict[str, str] = {}
    for line in _lines_with_cues(doc):
        sentences = _SENTENCE_BREAK.split(line.strip())
        for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
            if len(sentence) <= LONGEST_SENTENCE and _TELLS_OF_PAST.search(sentence):
                told = f"{sentence} {following}" if following.startswith("Use ") else sentence
                told = _with_parameter(told, sentence, parameters)
                history = dict.fromkeys(_QUOTED_NAME.findall(sentence), told) | history
    return history


def _with_parameter(told: str, sentence: str, parameters: dict[str, str]) -> str:
    """ "Renamed from x" says little without the parameter under which it stands."""
    for name, text in parameters.items():
        if sentence in text and f"`{name}`" not in told:
            return f"`{name}`: {told}"
    return told.removeprefix("- ")


def _lines_with_cues(doc: str) -> list[str]:
    cues = [cue for cue in _CUES if cue in doc]
    lines = doc.split("\n") if cues else []
    return [line for line in lines if any(cue in line for cue in cues)]
