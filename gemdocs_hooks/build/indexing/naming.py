"""The names by which a prompt, or a project's manifest, may mean a source."""

import re
from collections.abc import Iterable

from gemdocs_hooks.core.dependencies import comparable
from gemdocs_hooks.core.records import SourceRecord
from gemdocs_hooks.search.terms import IDENTIFIER, terms

SHORTEST_BARE_NAME, LONGEST_SUFFIX = 4, 3
# Parts of a name that say what kind of thing it is, not which.
_KINDS = set(
    terms("docs documentation js py python node types cli api sdk core lib client server the my")
)


def source_name_of(package: str) -> str:
    """`@tanstack/react-query` gives `tanstack-react-query`, and `github.com/x/gin/v2` `x-gin`."""
    path = re.sub(r"^[\w-]+\.[\w.-]+/|/v\d+$", "", package.lower())
    return re.sub(r"[^a-z0-9.]+", "-", path).strip("-.")[:64] or "package"


def spoken_names(names: Iterable[str]) -> list[list[str]]:
    """Each way of saying one of these names, as terms: whole, in its parts, and run together."""
    found: list[list[str]] = []
    for name in names:
        pieces = re.sub(r"^[\w-]+\.[\w.-]+/|/v\d+$", "", name).split("/")
        for piece in [" ".join(pieces), *pieces]:
            found += _forms(piece)
    return [list(form) for form in dict.fromkeys(map(tuple, found)) if form]


def _forms(name: str) -> list[list[str]]:
    words = [term for term in terms(name.lower()) if term[0] != IDENTIFIER and not term.isdigit()]
    telling = [word for word in words if word not in _KINDS]
    if not telling:
        return _with_js(name) if name == "node" else []
    plain = re.sub(r"[\W_]+", "", name.lower())
    forms = [words, telling, terms(plain)]
    if len(telling) == 1:
        bare = plain.removesuffix("js")
        forms += [terms(bare), *_with_js(bare)]
    return forms + _short_forms(telling)


def _with_js(bare: str) -> list[list[str]]:
    """As "Vue.js" and "vuejs". Without it, "node" is no more than a kind of package."""
    return [terms(f"{bare}js"), terms(f"{bare} js")]


def _short_forms(words: list[str]) -> list[list[str]]:
    """As "jinja", "drizzle" and "hook form". The prompt shows whether one is unmistakable."""
    if len(words) == 1:
        bare = words[0].rstrip("0123456789")
        return [terms(bare)] if bare != words[0] and len(bare) >= SHORTEST_BARE_NAME else []
    if len(words) == 2:
        return [words[:1]] if len(words[1]) <= LONGEST_SUFFIX else []
    return [words[-2:]]


def drop_others_names(records: list[SourceRecord]) -> None:
    """Where React is installed, "react" does not name `react-dom` or `@testing-library/react`."""
    whole_names = [record["names"][0] for record in records if record["names"]]
    for record in records:
        record["names"][1:] = [name for name in record["names"][1:] if name not in whole_names]


def packages_installed_by(source_name: str, installs: Iterable[str]) -> list[str]:
    """Docs that say how to install a package of their own name are a library's."""
    own = _squashed(source_name)
    return [name for name in map(comparable, installs) if own in map(_squashed, name.split("/"))]


def _squashed(name: str) -> str:
    bare = re.sub(r"^(python|node)-|-(docs|guide|manual)$|@[\w.]+$|-?v?\d+$", "", name.lstrip("@"))
    return re.sub(r"[\W_]", "", bare).removesuffix("js")
