"""A web search or fetch about an installed library, whose result may be of any version."""

from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.search.need import Need

LONGEST_TEXT = 2000
MOST_CHARACTERS = 2000
_ADDRESS_NOISE = {
    "www", "com", "org", "dev", "io", "net", "rs", "docs", "doc", "readthedocs", "github", "en",
    "latest", "stable", "html", "md", "blob", "main", "master", "api", "reference",
}  # fmt: skip
_TO_SPACES = str.maketrans("/.#?=&:", "       ")


def need(situation: Situation) -> Need | None:
    if not situation.index.scopes:
        return None
    fields = [wire.text_at(situation.event.arguments, name) for name in ("query", "prompt", "url")]
    words = " ".join(fields)[:LONGEST_TEXT].split()
    found = Need(" ".join(map(_in_words, words)))
    found.is_for_named_libraries = True
    found.in_play = situation.conversation.in_play
    found.most_characters = MOST_CHARACTERS
    return found


def _in_words(word: str) -> str:
    """An address names the library in its host or path, and the subject in the rest."""
    if "://" not in word:
        return word
    parts = word.partition("://")[2].translate(_TO_SPACES).split()
    return " ".join([part for part in parts if part.lower() not in _ADDRESS_NOISE])
