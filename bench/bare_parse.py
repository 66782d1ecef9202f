"""The least that a build must do: read each page of a folder or an llms.txt, and parse it once."""

import re
import sys
from pathlib import Path

from markdown_it import MarkdownIt

parse = MarkdownIt("commonmark").enable("table").parse


def parse_folder(folder: str) -> None:
    for file in Path(folder).rglob("*.md*"):
        parse(file.read_text(encoding="utf-8"))


def parse_site(url: str) -> None:
    import httpx

    with httpx.Client(trust_env=False) as client:
        for link in re.findall(r"\]\((.+)\)", client.get(url).text):
            parse(client.get(httpx.URL(url).join(link)).raise_for_status().text)


if __name__ == "__main__":
    (parse_site if "://" in sys.argv[1] else parse_folder)(sys.argv[1])
