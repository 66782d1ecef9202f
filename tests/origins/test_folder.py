import os
import subprocess
import sys

import pytest

from gemdocs_hooks.build.origins import base, disk
from tests.origins.changes import Changes


def test_markdown_mdx_and_html_are_read_and_copies_are_not(library, tmp_path, write):
    files = {
        "a.md": "a",
        "a.mdx": "another",
        "a.html": "<p>copy",
        "B.MD": b"\xef\xbb\xbf---\r\ndate: 2026-05-06\r\n---\r\n",
        "content/commands/ls.md": "ls",
        "output/commands/ls.html": "<p>copy",
        "api/ls.html": "<h1>Own</h1>",
        ".docs/設定.mdx": "hidden but docs",
        **dict.fromkeys([".git/x.md", "node_modules/p/x.md", "x.txt"], "no"),
    }
    docs = write(tmp_path / "docs", files)
    assert "2 as HTML copies" in library.add(docs).notes[0]
    assert library.texts == {
        "a": "a",
        "a.mdx": "another",
        "B": "---\ndate: 2026-05-06\n---\n",
        "content/commands/ls": "ls",
        "api/ls": "# Own\n",
        ".docs/設定": "hidden but docs",
    }
    page = library.shelf.pages["B"]
    assert (page.url, page.published) == (str(docs / "B.MD"), "2026-05-06")


def test_a_built_sites_stubs_for_moved_pages_are_left_out(library, tmp_path, write):
    stub = '<meta http-equiv="refresh" content="0; URL=new.html"><p>Redirecting to new.html...'
    docs = write(tmp_path / "docs", {"old.html": stub, "new.html": "<h1>New</h1>"})
    assert "1 that only forward" in library.add(docs).notes[0]
    assert library.texts == {"new": "# New\n"}


def test_only_changed_files_are_read_again(library, tmp_path, write, monkeypatch):
    docs = write(tmp_path / "docs", {"a.md": "a", "b.md": "b", "c.md": "c", "d.md": "d"})
    library.add(docs)
    read, real = [], disk.read_bytes
    monkeypatch.setattr(disk, "read_bytes", lambda path: read.append(path) or real(path))
    assert library.sync(ttl_hours=24, offline=True, background=True) == Changes() and read == []
    write(docs, {"b.md": "longer"})
    (docs / "c.md").rename(docs / "e.md")
    assert library.sync(ttl_hours=24) == Changes(("e",), ("b",), ("c",))
    assert read == [str(docs / "b.md"), str(docs / "e.md")]
    assert library.shelf.pages["e"].aliases == ("c",)


@pytest.mark.skipif(sys.platform != "linux", reason="needs FIFOs and names that are not UTF-8")
def test_only_regular_text_files_inside_the_root_are_read(library, tmp_path, write):
    write(tmp_path, {"outside/secret.md": "secret"})
    files = {"a.md": "a", "binary.md": b"\x89PNG\0\0\0\1\2\0\0", "wide.md": "a".encode("utf-16")}
    files |= {"huge.md": "x" * (base.MAX_PAGE_BYTES + 1), os.fsdecode(b"\xff.md"): "x"}
    docs = write(tmp_path / "docs", files)
    links = {"in.md": "a.md", "out.md": "../outside/secret.md", "out": "../outside", "self": "."}
    for name, target in (links | {"loop.md": "loop.md"}).items():
        (docs / name).symlink_to(target)
    os.mkfifo(docs / "pipe.md")
    (tmp_path / "link").symlink_to(docs)
    skipped = dict(library.add(tmp_path / "link").skipped)
    assert library.texts == {"a": "a", "in": "a", "wide": "a"}
    assert skipped.keys() == {"out", ".md"} | {
        f"{name}.md" for name in ("binary", "huge", "out", "loop", "pipe")
    }
    assert "binary" in skipped["binary.md"] and "limit of 5 MB" in skipped["huge.md"]


def test_a_folder_that_is_empty_or_gone_keeps_its_pages(library, tmp_path, write):
    docs = write(tmp_path / "docs", {"a.md": "a"})
    library.add(docs)
    (docs / "a.md").unlink()
    assert "has no file that ends in .md" in library.sync().error
    docs.rmdir()
    assert "does not exist" in library.sync().error and library.texts == {"a": "a"}
    write(docs, {"a.md": "a"})
    assert library.sync(background=True) == Changes() and library.shelf.error == ""


def test_filters_match_a_path_or_a_file_name(library, tmp_path, write):
    docs = write(tmp_path / "docs", dict.fromkeys(["a.md", "b.mdx", "x/c.md", "old/d.md"], "t"))
    assert library.add(docs, include=["**/*.md"], exclude=["old/"]).added == ("a", "x/c")
    assert "`include`" in library.add(docs, include=["none"]).error


def test_a_folder_loads_no_library_for_the_web(tmp_path, write):
    script = (
        "import sys, pathlib\n"
        "from gemdocs_hooks.build.plan import Source, plan_source\n"
        "from gemdocs_hooks.build.store.refresh import Shelf, refresh\n"
        "plan_source('site', Source(location='https://kiln.test'))\n"
        "planned = plan_source('kiln', Source(location=sys.argv[1]))\n"
        "shelf = Shelf(pathlib.Path(sys.argv[1], 'shelf'))\n"
        "print(refresh(shelf, planned, ttl_hours=1).added,"
        " {'httpx', 'bs4', 'markdownify', 'lxml'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, write(tmp_path, {"a.md": "a"})]
    assert subprocess.check_output(command, text=True) == "['kiln/a'] set()\n"
