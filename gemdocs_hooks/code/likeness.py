"""How alike two names are, in spelling and in meaning. A hook loads this, so it has no `re`."""

from gemdocs_hooks.core.symbols import words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Words that programmers use for one another.
_SYNONYMS = (
    "get fetch load read retrieve obtain",
    "set put store assign",
    "delete remove drop erase discard del",
    "create make new build generate",
    "add append insert push concat extend",
    "message msg reason text detail",
    "size length len count num number width",
    "find search query lookup select",
    "run execute exec call invoke apply",
    "stop close shutdown terminate dispose",
    "start open begin launch",
    "emit post send publish dispatch trigger",
    "clear reset purge flush",
    "check validate verify",
    "error exception failure",
    "config settings options configuration",
    "dump serialize export encode write save",
    "parse deserialize decode load",
    "allow enable permit follow",
    "default fallback missing",
    "regex pattern",
    "charset encoding",
    "whitelist allowed allowlist",
    "average avg mean",
    "label name title",
    "method mode kind type strategy",
)
_PROVISIONAL = ("experimental", "unstable", "beta")
"""A name loses such a start when it is taken into the main API."""
_CHANCE_SPELLING = 0.3
"""Unrelated names often share this much of their pairs of letters."""
_SHORT_NAME = 5


class MissingName:
    """A name that does not exist, ready to be compared with many that do."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.style = style_of(name)
        self.words = words_of(name.replace(".", "_"))
        if len(self.words) > 1 and self.words[0] in _PROVISIONAL:
            del self.words[0]
        self._letters = "".join(self.words)
        self._pairs = _pairs(self._letters)
        self._alike = {word: _synonyms_of(word) for word in (*self.words, self._letters)}

    def likeness(self, name: str) -> float:
        """0 for nothing in common, and 1 or more for the same words."""
        words = words_of(name.replace(".", "_"))
        letters = "".join(words)
        if letters == self._letters or name == self.name:
            return 2.0
        if len(words) > 1 and sorted(words) == sorted(self.words):
            return 1.2
        pairs = _pairs(letters)
        spelling = 2 * len(pairs & self._pairs) / (len(pairs) + len(self._pairs))
        if spelling < _CHANCE_SPELLING:
            spelling /= 3
        return 0.55 * spelling + 0.3 * self._shared_words(words) + self._shape(letters)

    def possibly_alike(self, names: "Iterable[str]") -> list[str]:
        """A quick sieve for very many: those that share a piece with it, or are a piece of it."""
        pieces = {word[:4] for word in self.words if len(word) > 2}
        pieces.update([self._letters[:3]], self._alike[self._letters])
        is_short = len(self._letters) <= _SHORT_NAME
        found = []
        for name in names:
            lowered = name.lower()
            is_as_short = is_short and len(name) <= _SHORT_NAME and lowered[0] in self._letters[:1]
            if is_as_short or lowered in self._letters or any(map(lowered.count, pieces)):
                found.append(name)
        return found

    def words_and_synonyms(self) -> list[str]:
        """A name of one word has no other way to be found."""
        return sorted(self._alike[self._letters]) or list(self.words)

    def share_in(self, sentence: str) -> float:
        """The share of its words that a sentence has. A synonym counts half."""
        sentence = sentence.lower()
        telling = [word for word in self.words if len(word) > 2]
        share = 0.0
        for word in telling:
            if word.removesuffix("s") in sentence:
                share += 1 / len(telling)
            elif not self._alike[word].isdisjoint(sentence.split()):
                share += 0.5 / len(telling)
        return share

    def _shared_words(self, words: list[str]) -> float:
        shared = 0.0
        starts = [word[:3] for word in words]
        for word in self.words:
            if word in words:
                shared += 1
            elif word[:3] in starts and any(_is_shortening(word, other) for other in words):
                shared += 0.8
            elif not self._alike[word].isdisjoint(words):
                shared += 0.7
        return 2 * shared / max(len(words) + len(self.words), 1)

    def _shape(self, letters: str) -> float:
        """A bonus for a name that holds the other, that the other abbreviates, or starts alike."""
        short, long = sorted((letters, self._letters), key=len)
        if len(short) < 3:
            return 0.0
        if short in long:
            return 0.25
        if short[:3] == long[:3]:
            return 0.2 if _is_scattered_in(short, long) else 0.12
        return 0.0


def style_of(name: str) -> str:
    """Constants, classes and the rest are each written in their own way."""
    if name.isupper() and len(name) > 1:
        return "constant"
    return "class" if name[:1].isupper() else "plain"


def _synonyms_of(word: str) -> set[str]:
    groups = [group for group in _SYNONYMS if word in group and word in group.split()]
    return set(" ".join(groups).split())


def _pairs(letters: str) -> set[str]:
    padded = f" {letters} "
    return {padded[at : at + 2] for at in range(len(padded) - 1)}


def _is_shortening(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) >= 3 and (long.startswith(short) or long == short.removesuffix("y") + "ies")


def _is_scattered_in(short: str, long: str) -> bool:
    remaining = iter(long)
    return all(letter in remaining for letter in short)
