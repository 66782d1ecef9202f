"""Markdown and MDX, which are stored as they were written."""

from gemdocs_hooks.build.formats.base import Converted, Original
from gemdocs_hooks.core.files import decode


def convert(original: Original) -> Converted:
    return Converted("", "", decode(original.data))
