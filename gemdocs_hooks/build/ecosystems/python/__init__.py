"""Python's dependencies, read from a project's manifests and its environment's site-packages."""

from gemdocs_hooks.build.ecosystems.python.packages import neighbour
from gemdocs_hooks.build.ecosystems.python.shipped_docs import guides, pages
from gemdocs_hooks.build.ecosystems.python.stacks import stack, wanted_versions

__all__ = ["guides", "neighbour", "pages", "stack", "wanted_versions"]
