"""What a page is filed under: its category, tags and keywords, and the names that find it."""

import re
from collections import Counter
from functools import cache
from unicodedata import normalize

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.vocabulary import Vocabulary
from gemdocs_hooks.build.pages.outline import Outline
from gemdocs_hooks.build.store.shelf import Page
from gemdocs_hooks.core import keys, paths
from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.page_names import address_slug
from gemdocs_hooks.search.terms import terms

KEYWORDS = 10
COMMONEST_WORDS = 60
HEADINGS_FOR_A_TAG = 3
LONGEST_NAME = 2000
_MINOR_PATH = re.compile(
    r"(^|/)(change-?logs?|release-?notes|contributing|code.of.conduct|licen[cs]e)(/|$)"
    r"|(^|/)(releases?|announce|whatsnew)/(release-)?v?\d",
    re.IGNORECASE,
)
_HISTORY_PATH = re.compile(r"(^|/)(changes|history|news|releases)$", re.IGNORECASE)
_RELEASE_HEADING = re.compile(r"\D{0,20}\d+\.\d")


@cache
def tag_terms() -> dict[str, set[str]]:
    """For each shipped tag, the terms that earn it."""
    tags: dict[str, str] = json_bytes.loads(read_bytes(paths.shipped("index", "tags.json")))
    return {tag: set(terms(words)) for tag, words in tags.items()}


def page_labels(
    path: str,
    page: Outline,
    words: Counter[str],
    vocabulary: Vocabulary,
    own_tags: list[str],
    own_keywords: list[str],
) -> dict[str, object]:
    folders = [folder for folder in path.lower().split("/")[:-1] if folder != "docs"]
    written_tags = re.findall(r"\w[\w.-]*", page.front_matter.get("tags", ""))
    written_keywords = re.findall(r"\w[\w. -]*\w", page.front_matter.get("keywords", ""))
    tags = [*_earned_tags(path, page, vocabulary), *written_tags, *own_tags]
    keywords = own_keywords + written_keywords + _keywords(words, vocabulary)
    return {
        "category": folders[0] if folders else "general",
        "tags": sorted(set(map(str.lower, tags))),
        "keywords": list(dict.fromkeys(keywords)),
    }


def _earned_tags(path: str, page: Outline, vocabulary: Vocabulary) -> list[str]:
    title = set(vocabulary.terms(f"{page.title} {path.replace('/', ' ')}"))
    subheadings = " ".join(section.trail[-1] for section in page.sections[1:])
    uses = Counter(vocabulary.terms(subheadings))
    tags = []
    for tag, earning in tag_terms().items():
        in_headings = sum(map(uses.__getitem__, earning & uses.keys()))
        if earning & title or in_headings >= HEADINGS_FOR_A_TAG:
            tags.append(tag)
    return tags


def is_minor_page(path: str, page: Outline) -> bool:
    """Release notes, and pages for a project's contributors, seldom answer a user."""
    if _MINOR_PATH.search(path):
        return True
    headings = [section.trail[-1] for section in page.sections[1:] if section.level <= 2]
    releases = sum(bool(_RELEASE_HEADING.match(heading)) for heading in headings)
    return bool(_HISTORY_PATH.search(path)) and 2 * releases > len(headings)


def is_table_of_contents(trail: list[str]) -> bool:
    """It has the words of every section, and the answer of none."""
    return trail[-1].lower().strip("*: ") in ("table of contents", "contents", "toc")


def page_keys(page: Page, own_aliases: list[str]) -> list[str]:
    """The keys by which it is found. No alias can take another page's path or address."""
    # An old address differs from today's as the old path does.
    before, path, after = page.url.rpartition(page.path)
    former = [before + alias + after for alias in page.aliases] if path else []
    aliases = {page.path, *page.aliases, *own_aliases, *map(address_slug, [page.url, *former])}
    aliases |= {normalize("NFC", alias) for alias in aliases}
    exact = {page.path, page.url, page.origin}  # two addresses may share a slug
    found = [keys.PATH + name[:LONGEST_NAME] for name in sorted(exact - {""})]
    return found + [keys.ALIAS + name.lower()[:LONGEST_NAME] for name in sorted(aliases - {""})]


def _keywords(words: Counter[str], vocabulary: Vocabulary) -> list[str]:
    """Words that the page uses often and ordinary talk does not."""
    scores = Counter[str]()
    spelling: dict[str, str] = {}
    for word, count in words.most_common(COMMONEST_WORDS):
        if len(word) > 2 and word[0].isalpha() and (found := vocabulary.chunk_terms(word)):
            rarity = vocabulary.lexicon.word(found[0]).rarity
            scores[found[0]] += round(100 * count**0.7 * rarity**3)
            spelling.setdefault(found[0], word.rstrip(".:").lower())
    return [spelling[term] for term, _ in scores.most_common(KEYWORDS)]
