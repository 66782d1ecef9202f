"""Every key of the index's tables. A term is its own key, and starts with none of these marks."""

from zlib import crc32

SUMMARY = "!"
"""Of any table: counts and names."""

_END_OF_A_NAME = 8

# A segment. A page's number is the id of its first passage, and the others follow on.
FURTHER_POSTINGS = "+"
"""+TERM: the passages where it weighs least, which only a deliberate search reads."""
CARD = "#"
"""#ID: what the ranker needs of a passage."""
PASSAGES = "%"
"""%BLOCK: neighbouring passages, compressed together."""
PAGE = "&"
"""&NUMBER: a page's record."""
BODY = "|"
"""|NUMBER: a page's text and sections."""
PATH = "*"
"""*PATH or *ADDRESS: a page's number."""
ALIAS = "*?"
"""*?NAME, in lower case: a page's number by any other name."""
CONTENT = "="
"""=DIGEST: the number of the page that ranks for all pages with this content."""
DEFINITIONS = "^"
"""^NAME: the passages that define a setting, flag, command or symbol."""
OWN_NAME = ">"
""">TERM: how prominent the identifier is among those that the source defines."""
SPELLINGS = "~"
"""~LETTER LENGTH: the commonest words of that initial and length, each with its count."""
ALL_PAGES = "!pages"
SIGNATURES = "!signatures"
"""What each page was built from, for the next sync to compare."""
TELLING_TERMS = "!terms"
"""The terms by which a directory finds this source, with their weights."""
INSTALLS = "!installs"
"""The packages that its pages say how to install."""
BUILT_FROM = "!built"
"""Of an installed package: which other packages its symbols were read from."""

# A directory. TERM gives the sources that have it, and each one's weight.
SUBJECT = "?"
"""?TERM: present if a source is about this, as Typer is about "CLI"."""

# A roster
SOURCE = "#"
"""#NUMBER: a source's record."""
SOURCE_NAME = "*"
"""*NAME: its number."""
IMPORT_NAME = ">"
""">NAME: the numbers of the sources that code imports by this name."""
ALL_SOURCES = "!sources"
WATCHED = "!watched"
"""What shows that a refresh is due."""

# The lexicon. TERM, or two terms with a space between, gives its votes, rarity and vector.
STEM = "'"
"""'WORD: its stem, which spares a hook the import of the stemmer."""
TRANSLATION = "="
SYNONYMS = "~"
NEIGHBOURS = "%"
MODEL = "!model "
"""!model NAME: fitted weights."""
TREES = "!trees "
"""!trees NAME: the nodes of a model that is a forest."""

# A package's symbols, in a packed table
SYMBOL = "="
"""=NAME: the symbol."""
HISTORY = "~"
"""~NAME: the symbols whose docs say what became of this old name."""
WITH_WORD = "%"
"""%WORD: the public symbols whose last name holds the word."""
NAMESAKES = "^"
"""^NAME: the public symbols whose name ends in it."""


def definitions(name: str) -> str:
    """A symbol's full name is longer than all that is stored under it, so a checksum stands in."""
    if len(name) <= 2 * _END_OF_A_NAME:
        return DEFINITIONS + name
    return f"{DEFINITIONS}{crc32(name.encode('utf-8', 'replace')):x}{name[-_END_OF_A_NAME:]}"


def spellings(initial: str, length: int) -> str:
    return f"{SPELLINGS}{initial}{length}"
