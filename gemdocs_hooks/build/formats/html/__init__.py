"""An HTML page as Markdown: what its reader sees, without what its site puts around every page."""

from gemdocs_hooks.build.formats.html.page import convert

__all__ = ["convert"]
