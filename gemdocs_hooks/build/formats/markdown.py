"""Markdown and MDX, stored as they were written but for what they take from other files."""

import re

from gemdocs_hooks.build.formats.base import Converted, Original
from gemdocs_hooks.build.formats.decoding import text_of
from gemdocs_hooks.build.formats.includes import nearest_file

# Most pages have no directive, and must not pay for the search or for the imports.
_INCLUDE_MARKS = ("8<-", "<<<", "@include:", "include-markdown", "::: ")
_BRACED_INCLUDE = re.compile(r"\{(?:[*!]|\{ *+#)")
_MYST = re.compile(r"\{(?:(?<=[`:]{3}\{)[\w:-]++\}|(?<![\w`$/]\{)[\w:+-]++\}`)")
_MYST_LABEL = re.compile(r"^\([^\s()]++\)=\r?$", re.M)
_SURE_MYST = re.compile(
    r"[`:]{3}\{(?:eval-rst|toctree|(?:literal)?include|code-block|admonition|note|tip|warning"
    r"|version(?:added|changed)|deprecated)\}|\s\{(?:py:)?(?:ref|doc|class|func|meth|mod)\}`"
)


def convert(original: Original) -> Converted:
    text = text_of(original)
    has_includes = _BRACED_INCLUDE.search(text) or any(mark in text for mark in _INCLUDE_MARKS)
    is_myst = _is_myst(original, text)
    if not has_includes and not is_myst:
        return Converted("", "", text)
    plain = text.replace("\r\n", "\n")
    expanded = plain
    try:
        if has_includes:
            from gemdocs_hooks.build.formats.markdown_expansion import expand

            expanded = expand(original, expanded)
        if is_myst:
            from gemdocs_hooks.build.formats.rst.myst import to_markdown

            expanded = to_markdown(original, expanded)
    except RecursionError:
        raise ValueError("it, or code that it documents, is nested too deeply") from None
    return Converted("", "", text if expanded == plain else expanded)


def _is_myst(original: Original, text: str) -> bool:
    """Whether it is Markdown for Sphinx. Elsewhere, a fence named `{python}` holds code."""
    if not _MYST.search(text) and not (")=" in text and _MYST_LABEL.search(text)):
        return False
    return bool(
        _SURE_MYST.search(text) or nearest_file(original.repository, original.path, ["conf.py"])
    )
