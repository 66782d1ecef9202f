"""The pages that the benchmark adds to the CLI's own."""

import re
import subprocess
import tarfile
from pathlib import Path
from zlib import crc32

from tests.support.packages import TOOLS
from tests.support.user import write_files

PACKAGE, ARCHIVE = "@mastra/mcp-docs-server@1.2.27", "mastra-mcp-docs-server-1.2.27.tgz"
DOCS = "package/.docs/"
VARIED_SHARE = 5


def real_pages() -> dict[str, str]:
    if not (TOOLS / ARCHIVE).exists():
        TOOLS.mkdir(exist_ok=True)
        command = ["npm", "pack", "--loglevel=error", PACKAGE]
        subprocess.run(command, cwd=TOOLS, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(TOOLS / ARCHIVE) as archive:
        return {
            member.name.removeprefix(DOCS): archive.extractfile(member).read().decode()
            for member in archive
            if member.name.startswith(DOCS) and member.name.endswith(".md")
        }


def write_pages(folder: Path, copies: int) -> Path:
    """The real pages, and further copies that each respell another fifth of the longer words."""
    pages = real_pages()
    write_files(folder, pages)
    parts = {name: re.split(r"([a-z]{5,})", text) for name, text in pages.items()}
    words = {word for page in parts.values() for word in page[1::2]}
    for copy in range(1, copies):
        varied = (word for word in words if not crc32(word.encode(), copy) % VARIED_SHARE)
        spelling = {word: f"{word}{chr(ord('a') + copy)}o" for word in varied}
        texts = {name: "".join(map(spelling.get, page, page)) for name, page in parts.items()}
        write_files(folder / f"copy-{copy}", texts)
    return folder
