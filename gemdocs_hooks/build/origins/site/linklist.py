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
_GROUP = re.compile(r"(#{2,6}) +(.*)")


class Link(NamedTuple):
    target: str
    title: str
    summary: str
    listed: bool  # it opens its line, where others stand in a sentence


class LinkList(NamedTuple):
    links: list[Link]
    mostly_links: bool
    prose: int  # characters


def parse(text: str) -> LinkList:
    links: list[Link] = []
    groups: dict[int, str] = {}
    listed = other = prose = 0
    for _, line in lines_outside_code(text):
        if group := _GROUP.match(line):
            groups = {depth: name for depth, name in groups.items() if depth < len(group[1])}
            groups[len(group[1])] = group[2].strip()[:200]
            continue
        start = item.end() if (item := _ITEM.match(line)) else 0
        if first := _LINK.match(line, start) or _BARE.match(line, start):
            summary = line[first.end() :].lstrip("*_:-–— ").strip()
            about = ": ".join(filter(None, (" > ".join(groups.values()), summary)))
            links.append(Link(first[first.lastindex or 2], first[1] or "", about, True))
            listed += 1
        elif line.startswith(("  ", "\t")) and links and links[-1].listed:
            continue  # the rest of an item's summary
        elif line.strip() and not line.startswith(("#", ">")):
            links += (Link(m[2] or m[3], m[1], "", False) for m in _LINK.finditer(line))
            other += 1
            prose += len(line)
    return LinkList(links, listed >= max(other, 1), prose)
