"""The short names by which a package's own docs call it, such as `sns` or RTK."""

import re
from collections import Counter
from collections.abc import Iterable

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.search.lexicon import Lexicon

FEWEST_USES = 3
FEWEST_INITIALS = 3
LEAST_RARITY = 0.7
_IMPORT_AS = re.compile(r"import (\w+)[\w.]* as ([a-z]{2,4})\b")
_ACRONYM = re.compile(r"\b[A-Z]{3,4}\b")


def short_names(
    package: Package, symbol_docs: Iterable[str], guides: Iterable[str], lexicon: Lexicon
) -> list[str]:
    guide_text = "\n".join(guides)
    with_imports = [doc for doc in symbol_docs if "import " in doc]
    imports = _IMPORT_AS.findall("\n".join([guide_text, *with_imports]))
    aliases = _often(alias for module, alias in imports if module in package.import_names)
    acronyms = _often(map(str.lower, _ACRONYM.findall(guide_text)))
    name = package.name.lower().lstrip("@")
    found = aliases + [acronym for acronym in acronyms if _shortens(acronym, name)]
    initials = "".join(word[0] for word in re.findall(r"[a-z]+", name))
    if len(initials) >= FEWEST_INITIALS:
        found.append(initials)
    return sorted({short for short in found if _means_nothing_else(short, lexicon)})


def _often(uses: Iterable[str]) -> list[str]:
    return [short for short, count in Counter(uses).items() if count >= FEWEST_USES]


def _shortens(acronym: str, name: str) -> bool:
    """It picks letters from all over the name. SQL is no name for SQLAlchemy."""
    return acronym not in name and bool(re.match(".*".join(acronym), name))


def _means_nothing_else(short: str, lexicon: Lexicon) -> bool:
    word = lexicon.word(short)
    return word.rarity > LEAST_RARITY and not word.is_english and not word.is_technology
