"""A word's stem: Snowball's, but for the words of our trade that it would merge with others."""

import sys

_STEMS = {
    "u": "you", "ur": "your", "wat": "what", "wht": "what", "pls": "pleas", "plz": "pleas",
    "uis": "ui", "menus": "menu", "cpus": "cpu", "gpus": "gpu", "indices": "index",
    "setting": "setting", "settings": "setting", "aliases": "alias", "aliased": "alias",
    "embeds": "embed",
}  # fmt: skip
# Names and acronyms that people also type in lower case, and whose ending is no suffix.
_WHOLE = {
    "alias", "aws", "cors", "does", "ecs", "embed", "eks", "ios", "macos", "nats", "nothing",
    "pandas", "postgres", "redis",
}  # fmt: skip
# Snowball knows only the spellings with z, and keeps a noun in -ification from its verb.
_RESPELT = (
    ("isations", "ize"), ("isation", "ize"), ("ifications", "ify"), ("ification", "ify"),
    ("alise", "alize"), ("alises", "alize"), ("alised", "alize"), ("alising", "alize"),
)  # fmt: skip
_ENDINGS = tuple(ending for ending, _ in _RESPELT)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_snowball: "list[Callable[[str], str]]" = []


def stem(word: str) -> str:
    """`word` is in lower case."""
    if word in _STEMS:
        return _STEMS[word]
    if len(word) < 3 or word in _WHOLE or not word.isalpha():
        return word
    if word.startswith(("authoriz", "authoris")):
        return "authoriz"
    if word.endswith(_ENDINGS):
        ending, replacement = next(pair for pair in _RESPELT if word.endswith(pair[0]))
        word = word.removesuffix(ending) + replacement
    if not _snowball:
        _snowball.append(_load_snowball())
    return _snowball[0](word)


def _load_snowball() -> "Callable[[str], str]":
    from gemdocs_hooks.core.libraries import use_libraries

    use_libraries()
    if sys.version_info < (3, 15):
        from Stemmer import Stemmer

        stemmer = Stemmer("english", 0)
    else:
        from snowballstemmer.english_stemmer import EnglishStemmer

        stemmer = EnglishStemmer()
    stem_word: Callable[[str], str] = stemmer.stemWord
    return stem_word
