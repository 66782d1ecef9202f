"""The prose that a package ships, and where its full guide is."""

import posixpath
import re

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.ecosystems.npm.package_json import fields_in
from gemdocs_hooks.build.ecosystems.npm.packages import TYPES_SCOPE
from gemdocs_hooks.build.ecosystems.release_tags import at_version
from gemdocs_hooks.build.ecosystems.shipped_pages import read_shipped
from gemdocs_hooks.build.origins import package_facts, page_files, published
from gemdocs_hooks.build.origins.disk import DiskTree
from gemdocs_hooks.build.origins.docs_finder import FEWEST_PAGES
from gemdocs_hooks.build.origins.selection import Selection

_FRONT_PAGE = re.compile(r"readme|change(?:s|log)|history|news|releases?", re.IGNORECASE)


def pages(package: Package) -> dict[str, bytes]:
    if package.name.startswith(TYPES_SCOPE):
        return {}  # its README says only how to install it
    selection = shipped_docs(package)
    names = page_files.pages_among(selection.tree, selection.files)
    front = [name for name in names if _FRONT_PAGE.fullmatch(posixpath.splitext(name)[0])]
    return read_shipped(package, dict.fromkeys(front + selection.names))


def guides(package: Package) -> list[str]:
    """Its own docs, which are of this version; else its site, and then its repository."""
    if package.name.startswith(TYPES_SCOPE):
        return []
    selection = shipped_docs(package)
    if selection.top and len(selection.names) >= FEWEST_PAGES:
        return [f"npm:{package.import_names[0]}"]
    commit = str(fields_in(package.root).get("gitHead", ""))
    return at_version(package_facts.links(selection.tree), package, commit)


def shipped_docs(package: Package) -> Selection:
    selection = published.select(DiskTree(package.root), "", or_readme=True)
    selection.keep_one_edition()
    return selection
