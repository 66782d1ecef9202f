"""JavaScript's dependencies, read from a project's package.json files and its node_modules."""

from gemdocs_hooks.build.ecosystems.npm.packages import neighbour
from gemdocs_hooks.build.ecosystems.npm.shipped_docs import guides, pages
from gemdocs_hooks.build.ecosystems.npm.stacks import stack

__all__ = ["guides", "neighbour", "pages", "stack"]
