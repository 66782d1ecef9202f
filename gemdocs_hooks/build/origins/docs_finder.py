"""Finds the user guide among the files of a package or repository, by their names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from gemdocs_hooks.build.origins.editions import one_edition
from gemdocs_hooks.build.origins.page_files import is_html
from gemdocs_hooks.build.origins.tree import below, folders_above, is_below

FEWEST_PAGES = 3
FEWEST_FOR_USERS = 2
MINOR_WEIGHT = 0.1
PUBLISHED_FACTOR = 3
RIVAL_SHARE = 1 / 3
MAIN_SHARE = 0.9
OUTNUMBERED = 10


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


DOCS_NAME = _words(
    r"[._]?docs?|documentation|guides?|manual|book|handbook|wiki|content|website|site|www"
    r"|(?:user|api)[-_]?(?:guide|manual|docs?)|[\w.-]+[-_](?:docs|website)|docs?[-_]?(?:site|src)"
)
_SITE_NAME = _words(r"website|site|www|content|[\w.-]+[-_]website|docs?[-_]?site")
# Each generator's own file, and where its pages are from there.
_GENERATORS = {
    _words(r"conf\.py"): "",
    _words(r"(?:mkdocs|properdocs)\.ya?ml|zensical\.toml"): "docs",
    _words(r"book\.toml"): "src",
    _words(r"docusaurus\.config\.\w+"): "docs",
    _words(r"astro\.config\.\w+"): "src/content",
    _words(r"hugo\.(?:toml|ya?ml)"): "content",
    _words(r"(?:mint|docs|docfx)\.json|_config\.yml|_toc\.yml|eleventy\.config\.\w+"): "",
}
# A folder that only wraps the pages, and that would start every id.
_WRAPPER = _words(
    r"src|source|content|pages|app|_?docs?|en(?:[-_]us)?|versioned_docs|version-[\d.x]+"
)
_NOT_DOCS = _words(
    r"_*(?:tests?|testing|testdata|test[-_]\w+|\w+[-_]tests?|e2e|fixtures?|snapshots?|mocks?)_*"
    r"|examples?|samples?|demos?|playgrounds?|sandbox|bench|benchmarks?|coverage|templates?"
    r"|template-.+|starters?|vendor(?:ed)?|third[-_]?party|deps|scripts|skills|licenses"
    r"|changelog(?:\.d|_unreleased)|newsfragments|.+\.egg-info"
)
_CODE_FOLDER = _words(r"(?:^|/)(?:src|lib|dist|build|internal)/")
_INTERNAL = _words(
    r"(?:^|[/_.-])(?:adrs?|decisions?|rfcs?|proposals?|meetings?|postmortems?|internal|design-docs"
    r"|contrib|contribut\w+|maintain\w+|releasing|roadmap|todo)(?:$|[/_.-])|(?:^|/)(?:dev|plans|specs)/"
)
_USUAL_FILE = _words(r"(?:^|/)(?:readme|change(?:s|log)|history|news|releases?)\b[^/]*$")
_HOUSEKEEPING = _words(
    r"(?:^|/)(?:licen[cs]e|copying|notice|third[-_]?party|authors|contribut|maintainers|funding"
    r"|code[-_]of[-_]conduct|governance|pull_request|issue_template|(?:security|agents|claude"
    r"|gemini|credits)\.)[^/]*$"
)
_GUIDE_SIGNS = [
    _words(r"install|setup"),
    _words(r"get(?:ting)?[-_]?started|quick[-_]?start|introduction"),
    _words(r"usage|tutorial|guide|how-?to"),
    _words(r"config|faq|reference"),
]


def find_docs(pages: Collection[str], files: Mapping[str, str]) -> tuple[str, list[str]]:
    """The folder that holds the docs, or "" for the root; and the pages in it that belong to them.

    `files` has each file's real name. Other languages and versions are still among the pages.
    """
    possible = [name for name in pages if _may_be_docs(name)] or list(pages)
    weights = _weigh(one_edition(_each_once(possible, files))[0])
    folders = _best_folders(weights, files)
    if not folders:
        return "", _scattered(possible)
    top = _inside_wrappers(posixpath.commonpath(folders), weights, folders)
    in_top = [name for name in possible if is_below(name, top)]
    return top, [name for name in in_top if _is_in_any(name, folders)]


def has_more_than_the_usual(pages: Collection[str]) -> bool:
    """Whether there is any page but READMEs and changelogs."""
    return not all(map(_USUAL_FILE.search, pages))


def is_for_users(name: str) -> bool:
    """As against a licence, a decision record or a note for contributors."""
    return not _INTERNAL.search(name) and not _HOUSEKEEPING.search(name)


def is_website(folder: str, files: Collection[str]) -> bool:
    """Whether a generator's file lies in it, and the docs are only one of its subfolders."""
    markers = [marker for marker, usual_place in _GENERATORS.items() if usual_place]
    names = [below(name, folder) for name in files if posixpath.dirname(name) == folder]
    return any(marker.fullmatch(name) for marker in markers for name in names)


def _may_be_docs(name: str) -> bool:
    """`docs/examples/a.md` may be, and `examples/docs/a.md` is not."""
    for part in name.split("/")[:-1]:
        if _NOT_DOCS.fullmatch(part):
            return False
        if DOCS_NAME.fullmatch(part):
            break
    return True


def _is_in_docs_folder(name: str) -> bool:
    return any(map(DOCS_NAME.fullmatch, name.split("/")[:-1]))


def _each_once(pages: list[str], real_names: Mapping[str, str]) -> list[str]:
    """Of the names that links give one file, the one that looks most like docs."""
    by_real_name: dict[str, str] = {}
    for name in sorted(pages, key=lambda n: (not _is_in_docs_folder(n), real_names[n] != n)):
        by_real_name.setdefault(real_names[name], name)
    return list(by_real_name.values())


def _scattered(pages: list[str]) -> list[str]:
    """With no folder to go by, a few pages among code or in HTML are more likely a program's."""
    kept = [name for name in pages if not _HOUSEKEEPING.search(name)]
    likely = [name for name in kept if _is_in_docs_folder(name) or not _is_a_programs(name)]
    if len(kept) > OUTNUMBERED * len(likely):
        return kept
    return likely or pages


def _is_a_programs(name: str) -> bool:
    return is_html(name) or bool(_CODE_FOLDER.search(name))


def _weigh(pages: list[str]) -> dict[str, float]:
    """How much each page says that the docs are where it is."""
    has_written_docs = sum(not is_html(n) and not _is_minor(n) for n in pages) >= FEWEST_PAGES
    weights = {}
    for name in pages:
        is_minor = _is_minor(name) or (has_written_docs and is_html(name))
        weights[name] = MINOR_WEIGHT if is_minor else 1.0
    return weights


def _is_minor(name: str) -> bool:
    if not is_for_users(name):
        return True
    return bool(_USUAL_FILE.search(name)) and not _is_in_docs_folder(name)


def _best_folders(weights: dict[str, float], files: Collection[str]) -> list[str]:
    """The best folder, with those that rival it, as in a monorepo. None if the docs are spread."""
    held: dict[str, list[str]] = defaultdict(list)
    for name in weights:
        for folder in folders_above(name):
            held[folder].append(name)
    published = _published_folders(files, held)
    scores = {}
    for folder in published | _named_folders(held):
        if _may_be_guide(folder, held[folder]):
            is_published = folder in published or any(map(_SITE_NAME.fullmatch, folder.split("/")))
            scores[folder] = _score(folder, held[folder], weights, is_published)
    best = _leaders(scores)
    if not best or published.intersection(best):
        return best
    return _with_other_chapters(best, weights, scores.keys())


def _may_be_guide(folder: str, pages: list[str]) -> bool:
    for_users = [name for name in pages if is_for_users(below(name, folder))]
    return len(pages) >= FEWEST_PAGES and len(for_users) >= FEWEST_FOR_USERS


def _named_folders(held: Collection[str]) -> set[str]:
    """The outermost folders that are named as docs are."""
    named = {folder for folder in held if DOCS_NAME.fullmatch(posixpath.basename(folder))}
    return {folder for folder in named if named.isdisjoint(folders_above(folder))}


def _published_folders(files: Collection[str], held: dict[str, list[str]]) -> set[str]:
    """The folders from which a generator builds a site."""
    sites = {}
    for name in sorted(files):
        folder, _, file = name.rpartition("/")
        if folder not in held:
            continue
        for marker, usual_place in _GENERATORS.items():
            pages = posixpath.join(folder, usual_place).rstrip("/")
            if pages and pages in held and marker.fullmatch(file):
                sites[folder] = pages
    # The one at the root is the repository's own site. Any others are older or lesser ones.
    return {sites[""]} if "" in sites else set(sites.values())


def _score(folder: str, pages: list[str], weights: dict[str, float], is_published: bool) -> float:
    if any("versioned_docs" in name for name in pages):  # snapshots of docs that lie elsewhere
        return MINOR_WEIGHT * len(pages)
    names = "\n".join(below(name, folder) for name in pages)
    signs = sum(1 for sign in _GUIDE_SIGNS if sign.search(names))
    score = sum(weights[name] for name in pages) * (1 + signs)
    return score * PUBLISHED_FACTOR if is_published else score


def _leaders(scores: dict[str, float]) -> list[str]:
    ranked = sorted(scores, key=lambda folder: (-scores[folder], len(folder), folder))
    leaders: list[str] = []
    for folder in ranked:
        overlaps = any(is_below(folder, other) or is_below(other, folder) for other in leaders)
        if not overlaps and scores[folder] >= RIVAL_SHARE * scores[ranked[0]]:
            leaders.append(folder)
    return leaders


def _with_other_chapters(
    best: list[str], weights: dict[str, float], candidates: Collection[str]
) -> list[str]:
    """Where `guide` lies beside `api` and `tutorial`, the docs are the folder that holds all."""
    inside = sum(weight for name, weight in weights.items() if _is_in_any(name, best))
    others = [name for name in weights if weights[name] == 1 and not _is_in_any(name, candidates)]
    for folder in reversed(folders_above(posixpath.commonpath(best))):
        if sum(is_below(name, folder) for name in others) > inside * RIVAL_SHARE + FEWEST_PAGES:
            return [folder] if folder else []
    return best


def _inside_wrappers(top: str, weights: dict[str, float], folders: list[str]) -> str:
    """`docs/en/src` for `docs`, if nearly all of it is there."""
    pages = [name for name in weights if _is_in_any(name, folders)]
    while wrapper := _wrapper_in(top, pages, weights):
        top = posixpath.join(top, wrapper)
        pages = [name for name in pages if is_below(name, top)]
    return top


def _wrapper_in(top: str, pages: list[str], weights: dict[str, float]) -> str:
    shares: dict[str, float] = defaultdict(float)
    for name in pages:
        child, slash, _ = below(name, top).partition("/")
        is_usual_file = not slash and _USUAL_FILE.search(child)
        shares[child] += MINOR_WEIGHT if is_usual_file else weights[name]
    largest = max(shares, key=shares.__getitem__)
    holds_nearly_all = shares[largest] >= MAIN_SHARE * sum(shares.values())
    return largest if holds_nearly_all and _WRAPPER.fullmatch(largest) else ""


def _is_in_any(name: str, folders: Collection[str]) -> bool:
    return any(folder in folders for folder in folders_above(name))
