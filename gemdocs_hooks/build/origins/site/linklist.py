"""The links of an llms.txt file, and how much else it says."""

import re
from typing import NamedTuple

from gemdocs_hooks.build.origins.site.fulltext import lines_outside_code

_LINK = re.compile(
    r"(?<!!)\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
    r"\( *+(?:<([^<>]++)>|((?:[^\s()]|\([^\s()]*+\))++))(?: +\"[^\"()]*+\")? *\)"
)
_ITEM = re.compile(r"\s*+(?:[-*+]|\d+[.)]|)\s*+[*_]{0,2}")
_BARE = re.compile(r"(?:([^:]{1,200}): +)?(https?://\S+?):?(?= |$)")
_OPEN_LINK = re.compile(r" *+[-*+] \[[^\]]*+(?:\]\([^)]*+)?")
_GROUP = re.compile(r"(#{2,6}) +(.*)")


class ListedLink(NamedTuple):
    target: str
    title: str
    summary: str
    listed: bool  # it opens its line, where others stand in a sentence


class LinkList(NamedTuple):
    links: list[ListedLink]
    mostly_links: bool
    prose: int  # characters


def parse(text: str) -> LinkList:
    links: list[ListedLink] = []
    groups: dict[int, str] = {}  # by the level of their headings
    prose: list[str] = []
    for _, line in lines_outside_code(text):
        if group := _GROUP.match(line):
            groups = _with_group(groups, len(group[1]), group[2])
        elif link := _listed_link(line, groups):
            links.append(link)
        elif _is_prose(line, links):
            links += _inline_links(line)
            prose.append(line)
    listed = sum(link.listed for link in links)
    return LinkList(links, listed >= max(len(prose), 1), sum(map(len, prose)))


def ends_within_link(text: str) -> bool:
    last_line = text.rpartition("\n")[2]
    return bool(_OPEN_LINK.fullmatch(last_line))


def _with_group(groups: dict[int, str], level: int, name: str) -> dict[int, str]:
    outer = {above: groups[above] for above in groups if above < level}
    return outer | {level: name.strip()[:200]}


def _listed_link(line: str, groups: dict[int, str]) -> ListedLink | None:
    marker = _ITEM.match(line)
    start = marker.end() if marker else 0
    found = _LINK.match(line, start) or _BARE.match(line, start)
    if not found:
        return None
    summary = line[found.end() :].lstrip("*_:-–— ").strip()
    about = ": ".join(filter(None, (" > ".join(groups.values()), summary)))
    return ListedLink(found[found.lastindex or 2], found[1] or "", about, listed=True)


def _is_prose(line: str, links: list[ListedLink]) -> bool:
    if line.startswith(("  ", "\t")) and links and links[-1].listed:
        return False  # the rest of an item's summary
    return bool(line.strip()) and not line.startswith(("#", ">"))


def _inline_links(line: str) -> list[ListedLink]:
    return [ListedLink(found[2] or found[3], found[1], "", False) for found in _LINK.finditer(line)]
