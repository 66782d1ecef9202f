"""What a page is filed under: its category, tags and keywords, and the names that find it."""

import re
from collections import Counter
from functools import cache
from unicodedata import normalize

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.indexing.vocabulary import Vocabulary
from gemdocs_hooks.build.pages.outline import Outline
from gemdocs_hooks.build.store.shelf import Page
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import read_bytes
from gemdocs_hooks.core.page_names import address_slug
from gemdocs_hooks.search.terms import terms

KEYWORDS = 10
COMMONEST_WORDS = 60
HEADINGS_FOR_A_TAG = 3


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
    title = set(vocabulary.terms(f"{page.title} {path.replace('/', ' ')}"))
    headings = Counter(
        vocabulary.terms(" ".join(section.trail[-1] for section in page.sections[1:]))
    )
    tags = [
        tag
        for tag, earning in tag_terms().items()
        if earning & title
        or sum(map(headings.__getitem__, earning & headings.keys())) >= HEADINGS_FOR_A_TAG
    ]
    written_tags = re.findall(r"\w[\w.-]*", page.front_matter.get("tags", ""))
    written_keywords = re.findall(r"\w[\w. -]*\w", page.front_matter.get("keywords", ""))
    return {
        "category": folders[0] if folders else "general",
        "tags": sorted({tag.lower() for tag in (*tags, *written_tags, *own_tags)}),
        "keywords": list(
            dict.fromkeys(own_keywords + written_keywords + _keywords(words, vocabulary))
        ),
    }


def page_names(page: Page, own_aliases: list[str]) -> list[str]:
    """All but its path and address get a mark, so that no alias can take a page's place."""
    # An old address differs from today's as the old path does.
    before, path, after = page.url.rpartition(page.path)
    former = [before + alias + after for alias in page.aliases] if path else []
    others = [page.path, *page.aliases, *own_aliases, *map(address_slug, [page.url, *former])]
    spellings = {form for name in others for form in (name, normalize("NFC", name)) if name}
    addresses = [url[:2000] for url in (page.url, page.origin) if url]  # two may share a slug
    return [page.path, *addresses, *(f"?{name.lower()[:2000]}" for name in sorted(spellings))]


def _keywords(words: Counter[str], vocabulary: Vocabulary) -> list[str]:
    """Words that the page uses often and ordinary talk does not."""
    scores, spelling = Counter[str](), dict[str, str]()
    for word, count in words.most_common(COMMONEST_WORDS):
        if len(word) > 2 and word[0].isalpha() and (found := vocabulary.chunk_terms(word)):
            rarity = vocabulary.lexicon.word(found[0]).rarity
            scores[found[0]] += round(100 * count**0.7 * rarity**3)
            spelling.setdefault(found[0], word.rstrip(".:").lower())
    return [spelling[term] for term, _ in scores.most_common(KEYWORDS)]
