"""The prose that a package ships, and where its full guide is."""

import re
from pathlib import PurePosixPath

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.ecosystems.python.installed import Distribution, distributions_in
from gemdocs_hooks.build.ecosystems.python.packages import CODE_SUFFIXES
from gemdocs_hooks.build.ecosystems.release_tags import at_version
from gemdocs_hooks.build.ecosystems.shipped_pages import is_housekeeping, read_shipped
from gemdocs_hooks.build.origins import package_facts
from gemdocs_hooks.build.origins.base import MAX_PAGE_BYTES

_NOT_PROSE = re.compile(
    r"(^|/)_?(tests?|testing|vendor(ed)?|extern(als?)?|third_party|licenses|templates?|static"
    r"|[\w-]*(data(sets)?|examples|js)|fixtures|locale|node_modules|src|include)/"
    r"|/.*/readme(\.txt|\.rst)?$",
    re.IGNORECASE,
)
_MARKDOWN_SIGN = re.compile(r"^(#{1,3} \w|```)", re.MULTILINE)
_ADDRESS = re.compile(r"https?://[^\s/@]+(/\S*)?")


def pages(package: Package) -> dict[str, bytes]:
    readme = _readme(package)
    found = dict(readme)
    for file, data in read_shipped(package, filter(_is_prose, package.files)).items():
        if not any(_is_same_text(data, known) for known in readme.values()):
            found.setdefault(_page_name(file, data), data)
    return found


def guides(package: Package) -> list[str]:
    """Its source distribution, if it came from an index; then its site and its repository."""
    distribution = _distribution_of(package)
    if not distribution:
        return []
    if repository := _repository_at_commit(distribution):
        return [repository]
    metadata = distribution.metadata
    linked = at_version(package_facts.links_in_metadata(metadata), package)
    is_published = metadata.get("project_urls") or metadata.get("home_page")
    return [f"pypi:{package.name}", *linked] if is_published and not distribution.origin else linked


def _repository_at_commit(distribution: Distribution) -> str:
    details = distribution.origin.get("vcs_info")
    address = str(distribution.origin.get("url"))
    if not isinstance(details, dict) or details.get("vcs") != "git":
        return ""
    commit = str(details.get("commit_id"))
    return f"git+{address}@{commit}" if _ADDRESS.fullmatch(address) and commit.isalnum() else ""


def _distribution_of(package: Package) -> Distribution | None:
    return distributions_in(package.root).get(package.name)


def _readme(package: Package) -> dict[str, bytes]:
    distribution = _distribution_of(package)
    metadata = distribution.metadata if distribution else {}
    text = metadata.get("description", "").strip()
    if len(text) <= len("UNKNOWN"):
        text = metadata.get("summary", "").strip()
    if not text or len(text) > MAX_PAGE_BYTES:
        return {}
    content_type = metadata.get("description_content_type", "").lower()
    is_markdown = "markdown" in content_type or (not content_type and _MARKDOWN_SIGN.search(text))
    return {"README.md" if is_markdown else "README.rst": f"{text}\n".encode()}


def _is_prose(file: str) -> bool:
    is_metadata = file.endswith(("/METADATA", "/PKG-INFO"))
    is_code = file.endswith(CODE_SUFFIXES)
    return not (is_metadata or is_code or is_housekeeping(file) or _NOT_PROSE.search(file))


def _is_same_text(first: bytes, second: bytes) -> bool:
    return first.split() == second.split()


def _page_name(file: str, data: bytes) -> str:
    """A name that holds no version, and that ends in its format's suffix."""
    path = PurePosixPath(re.sub(r"^[^/]*\.(dist|egg)-info/", "", file))
    if path.suffix.lower() in ("", ".txt"):
        is_markdown = _MARKDOWN_SIGN.search(data.decode(errors="replace"))
        path = path.with_suffix(".md" if is_markdown else ".rst")
    return str(path)
