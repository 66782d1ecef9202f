"""One language, one version, and only the docs. A path that starts with `-` is left out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.origins.editions import left_out_note, one_edition

CASES = {
    "English among languages": "-de/flux.md en/flux.md -ru/flux.md en/more.md",
    "English at the root": "/ /fire/ /glaze/ -/zh-CN/ -/zh-CN/fire/ -/pt_BR/glaze/",
    "translated addresses": "/en/start/ -/de/anfang/",
    "translated names": "options.md help.md -zh-CN/选项.md",
    "no English": "ja/a.md ja/b.md -ko/a.md",
    "tags in names": "README.md -README_zh.md a.en-US.md -a.zh-CN.md b.md -b.fr.md only.fr.md",
    "a folder of translations": "docs/a.md -i18n/fr/plugin/current/a.md",
    "codes that are words": "user.md user-id.md de/index.md de/visitor.md ser/visitor.md index.md",
    "offices": "offices/uk/leave.md offices/de/leave.md offices/us/leave.md",
    "the highest version": "-v9/a.md v10/a.md -v11-beta/a.md -next/a.md -v1/other.md",
    "stable": "-/en/latest/a.html /en/stable/a.html -/en/3.1/a.html -/fr/stable/a.html",
    "the unversioned": "/docs/a /docs/b -/docs/29.7/a -/docs/next/a /docs/dev/setup",
    "snapshots": "docs/a.md -versioned_docs/version-1.x/a.md",
    "only snapshots": "a.md -versioned_docs/version-29.7/a.md versioned_docs/version-30.0/a.md",
    "pages about versions": "releases/1.0.md releases/2.0.md upgrade/v4/api.md upgrade/v5/api.md",
    "different APIs": "api/v1/pods.md api/v2/jobs.md 1/task.md 2/task.md",
    "a blog": "a.md -blog/2015-hello.md -/blog -site/_posts/x.md tutorial/blog/models.md",
    "a page about blogs": "a.md blog.md",
    "only a blog": "blog/a.md blog/b.md",
    "templates": "a.md templates/syntax.md -layouts/docs/list.html -_templates/side.rst",
    "a chapter on templates": "README.md index.html ref/models.html ref/templates/api.html",
    "listings": "a.html -genindex.html -search.html -py-modindex.html -_modules/kiln.html -404.md",
    "a built book": "a.html -print.html -toc.html api/print.html",
    "pages on errors": "errors/404.md errors/500.md build.rs.md",
    "a page on searching": "a.md search.md summary.md -SUMMARY.md",
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_one_edition_is_kept(case):
    paths = [path.removeprefix("-") for path in case.split()]
    kept, left_out = one_edition(paths)
    assert kept == [path for path in case.split() if not path.startswith("-")]
    assert left_out.total() == len(paths) - len(kept)


def test_what_is_left_out_is_counted_by_reason():
    left_out = one_edition(["en/a.md", "de/a.md", "ru/a.md", "en/blog/b.md"])[1]
    assert left_out_note(left_out) == "Left out 3 pages: 2 in other languages, 1 of a blog."


PARTS = st.sampled_from(["en", "de", "v1", "v2", "blog", "_static", "a", "b.md", "", "genindex"])


@given(st.lists(st.lists(PARTS, max_size=12).map("/".join), min_size=1, unique=True))
def test_some_pages_are_always_kept_whatever_their_order(paths):
    kept = one_edition(paths)[0]
    assert kept and set(kept) == set(one_edition(reversed(paths))[0]) <= set(paths)
