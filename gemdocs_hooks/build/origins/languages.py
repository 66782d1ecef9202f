"""Tells translations from the pages that they translate, by their lower-case paths."""

import re

from gemdocs_hooks.build.origins.siblings import Siblings

# The languages that docs are often translated into, and the countries' codes that people mistake
# for them.
_CODES = (
    "af|am|ar|az|be|bg|bn|bs|ca|cs|da|de|el|en|eo|es|et|eu|fa|fi|fil|fr|gl|gu|he|hi|hr|hu|hy|id|it"
    "|ja|ka|kk|km|kn|ko|ku|lt|lv|mk|ml|mn|mr|ms|my|nb|ne|nl|no|pl|pt|ro|ru|si|sk|sl|sq|sr|sv|sw|ta"
    "|te|th|tl|tr|uk|ur|uz|vi|yo|zh|br|cn|jp|kr|tw|ua"
)
_REGION = r"[-_](?:[a-z]{2}|419|hans|hant|latn|cyrl)"
_LANGUAGE = re.compile(rf"(?:{_CODES})(?:{_REGION}){{0,2}}")
_ENGLISH = re.compile(rf"en(?:{_REGION})?")
# After a hyphen most codes are ordinary words, as in `user-id`.
_TAGGED = re.compile(
    rf"(?:\.|(?<=readme)[-_]|[-_](?=zh|cn|ja|ko))(?P<tag>(?:{_CODES})(?:{_REGION})?)$"
)
# These name nothing but a language, so they count even where the pages' names are translated too.
_ONLY_A_LANGUAGE = re.compile(rf"(?:zh|ja|ko)(?:{_REGION})*|pt[-_]br|(de|es|fr|it|ru)[-_]\1")
_HOLDS_TRANSLATIONS = ("i18n", "l10n", "locale", "locales", "translations")
_ENGLISH_TAGS = ("", ".en", ".en-us", ".en_us")
MANY_LANGUAGES = 3


def translated_folders(siblings: Siblings) -> list[str]:
    """The subfolders that hold translations."""
    named = [name for name in siblings.pages if _LANGUAGE.fullmatch(name)]
    if not set(named).intersection(siblings.folders()):
        return []
    named.sort(key=lambda name: (not _ENGLISH.fullmatch(name), -len(siblings.pages[name]), name))
    if _ENGLISH.fullmatch(named[0]):
        return _beside_english(siblings, named)
    if siblings.parent.rpartition("/")[2] in _HOLDS_TRANSLATIONS:
        return named
    return _with_no_english_folder(siblings, named)


def _beside_english(siblings: Siblings, named: list[str]) -> list[str]:
    english, *others = named
    if len(named) >= MANY_LANGUAGES:
        return others
    folders = siblings.folders()
    has_other_folders = len(folders) > len(named)
    if has_other_folders and not any(siblings.repeats(n, siblings.pages[english]) for n in others):
        return []
    return others


def _with_no_english_folder(siblings: Siblings, named: list[str]) -> list[str]:
    """The original lies beside the translations, or else the fullest of them stands for it."""
    original = siblings.beside(named)
    repeating = [name for name in named if _translates(siblings, name, original)]
    if repeating:
        return named if len(named) >= MANY_LANGUAGES else repeating
    fullest, *others = named
    if set(siblings.folders()) - set(named):
        return []
    return [name for name in others if siblings.repeats(name, siblings.pages[fullest])]


def _translates(siblings: Siblings, name: str, original: set[str]) -> bool:
    if _ONLY_A_LANGUAGE.fullmatch(name) and len(original) >= len(siblings.pages[name]):
        return True
    return siblings.repeats(name, original)


def is_tagged_translation(page: str, every_page: set[str]) -> bool:
    """Whether it is such as `guide.zh-cn`, beside `guide` or `guide.en`."""
    found = _TAGGED.search(page)
    if not found or _ENGLISH.fullmatch(found["tag"]):
        return False
    return any(page[: found.start()] + tag in every_page for tag in _ENGLISH_TAGS)
