"""Picks one edition of some docs by their paths: one language, one version, and only the docs.

A folder's name alone proves little: `de` is also a Rust module, and `v1` an API that is still in
use. So such a folder is left out only where its neighbours show that it repeats their pages.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from gemdocs_hooks.build.origins import languages, versions
from gemdocs_hooks.build.origins.siblings import Siblings

MAX_DEPTH = 8
MAX_BLOG_DEPTH = 4

_SUFFIX = re.compile(r"\.(?:md\.txt|mdx?|markdown|rst|txt|html?)$")
_BLOG = re.compile(r"blogs?|_posts|_drafts|news|announce(?:ments)?")
# Below these, `blog` is what the docs are about.
_TOPIC = re.compile(r"api|ref(?:erence)?|learn|how-?to|(?:guide|tutorial|plugin|example|recipe)s?")
_TEMPLATE = re.compile(r"(?:^|/)(?:_templates?|_layouts|_themes?|_static|archetypes)/")
_HTML_TEMPLATE = re.compile(
    r"(?:^|/)_?(?:templates?|layouts?|(?:\w+[-_])?themes?|includes|partials|overrides|shortcodes"
    r"|assets|static)/.*\.html?$"
)
_GENERATED = re.compile(
    r"(?:^|/)(?:_build|_modules|_sources|class-use)/"
    r"|(?:^|/)(?:genindex(?:-\w+)?|(?:\w+-)?modindex|_sidebar|_navbar|_coverpage"
    r"|index-all|allclasses-\w+|(?:overview|package)-tree|src/.+\.rs|[^/]+_8\w+_source)$"
)


def one_edition(paths: Iterable[str], *, with_blog: bool = False) -> tuple[list[str], Counter[str]]:
    """The paths to keep, in order, and how many were left out as what. Some are always kept.

    A path is a file's name or a URL's path, from where the source starts.
    """
    pages = {path: _page_of(path) for path in paths}
    left_out: Counter[str] = Counter()
    for reason, find in _RULES.items():
        if with_blog and find is _blog_posts:
            continue
        unwanted = find(pages)
        if 0 < len(unwanted) < len(pages):
            left_out[reason] = len(unwanted)
            pages = {path: page for path, page in pages.items() if path not in unwanted}
    return list(pages), left_out


def left_out_note(left_out: Counter[str]) -> str:
    """A sentence for the user, such as "Left out 3 pages: 2 in other languages, 1 of a blog."."""
    total = left_out.total()
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.most_common())
    return f"Left out {total:,} {'page' if total == 1 else 'pages'}: {reasons}."


def _page_of(path: str) -> str:
    """The same for `A/b.md`, `/a/b.html` and `/a/b/`."""
    return _SUFFIX.sub("", path.partition("?")[0].strip("/").lower())


def _in_folders(pages: dict[str, str], choose: Callable[[Siblings], Iterable[str]]) -> set[str]:
    """The paths in the subfolders that `choose` names, when it is shown each folder in turn."""
    folders: dict[str, Siblings] = {}
    for page in pages.values():
        parts = page.split("/", MAX_DEPTH)
        for depth in range(min(len(parts), MAX_DEPTH)):
            parent = "/".join(parts[:depth])
            if parent not in folders:
                folders[parent] = Siblings(parent, defaultdict(set))
            folders[parent].pages[parts[depth]].add("/".join(parts[depth + 1 :]))
    unwanted: set[str] = set()
    for siblings in folders.values():
        for name in choose(siblings):
            unwanted.update(siblings.whole_paths(name))
    return {path for path, page in pages.items() if page in unwanted}


def _translations(pages: dict[str, str]) -> set[str]:
    every_page = set(pages.values())
    tagged = {path for path in pages if languages.is_tagged_translation(pages[path], every_page)}
    return tagged | _in_folders(pages, languages.translated_folders)


def _other_versions(pages: dict[str, str]) -> set[str]:
    return _in_folders(pages, versions.other_versions)


def _blog_posts(pages: dict[str, str]) -> set[str]:
    return _in_folders(pages, _blogs)


def _blogs(siblings: Siblings) -> list[str]:
    above = siblings.parent.split("/")
    if len(above) > MAX_BLOG_DEPTH or any(map(_TOPIC.fullmatch, above)):
        return []
    return [name for name in siblings.folders() if _BLOG.fullmatch(name)]


def _templates(pages: dict[str, str]) -> set[str]:
    """Where the docs are HTML themselves, `templates/` is a chapter of them."""
    certain = {path for path, page in pages.items() if _TEMPLATE.search(page)}
    likely = {path for path in pages if _HTML_TEMPLATE.search(path.lower())}
    others = [path.lower() for path in pages.keys() - certain - likely]
    written = [path for path in others if path.endswith((".md", ".mdx", ".rst", ".txt"))]
    return certain | likely if 2 * len(written) > len(others) else certain


def _generated(pages: dict[str, str]) -> set[str]:
    names = {path: page.removesuffix("/index") for path, page in pages.items()}
    every_name = set(names.values())
    return {path for path, name in names.items() if _is_generated(path, name, every_name)}


def _is_generated(path: str, name: str, every_name: set[str]) -> bool:
    folder, slash, last = name.rpartition("/")
    if last == "search":  # Sphinx makes it together with its index
        return f"{folder}{slash}genindex" in every_name
    if last in ("print", "toc") and path.endswith(".html"):  # mdBook's copy of all pages, and menu
        return {f"{folder}{slash}print", f"{folder}{slash}toc"} <= every_name
    if last == "404":  # unless the docs are about status codes
        return every_name.isdisjoint(f"{folder}{slash}{code}" for code in (400, 401, 403, 500))
    return path.rpartition("/")[2] == "SUMMARY.md" or bool(_GENERATED.search(name))


# Each reason completes a count, as in "12 in other languages".
_RULES = {
    "in other languages": _translations,
    "of other versions": _other_versions,
    "of a blog": _blog_posts,
    "among templates": _templates,
    "of generated listings": _generated,
}
