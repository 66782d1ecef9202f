"""The least that a build must do: read each page or source file, and parse it once."""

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


def parse_python(listing: str) -> None:
    import ast

    for file in Path(listing).read_text().splitlines():
        ast.parse(Path(file).read_bytes())


if __name__ == "__main__":
    KINDS = {"folder": parse_folder, "site": parse_site, "python": parse_python}
    KINDS[sys.argv[1]](sys.argv[2])
