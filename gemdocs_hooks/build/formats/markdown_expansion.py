"""Puts what a Markdown page includes in the place of each directive."""

import re
from collections.abc import Iterator

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.docstrings import mkdocstrings
from gemdocs_hooks.build.formats.docstrings.codebase import Codebase
from gemdocs_hooks.build.formats.includes import MAX_DEPTH, File, Includes, remembered
from gemdocs_hooks.build.formats.markdown_includes import (
    SYNTAXES,
    IncludeSpot,
    IncludeSyntax,
)
from gemdocs_hooks.build.formats.markdown_text import (
    CODE_SPAN,
    Stretch,
    code_block,
    fence_for,
    split_runs,
)
from gemdocs_hooks.build.formats.mkdocs_settings import plain_yaml
from gemdocs_hooks.build.pages.code_blocks import MARGIN

LONGEST_OPTIONS = 20_000
_EXAMPLE_LANGUAGES = {"md", "markdown", "mdx", "hbs", "handlebars"}
_PROSE_LANGUAGES = {"", "md", "markdown", "mdx", "text", "html", "htm", "inc", "rst", "snippet"}
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]++:.*+\n(?:[ \t-](?!--).*+\n)*+)++---\n")
_OBJECT = re.compile(
    r"^(?P<margin> *+)::: ++(?P<name>[A-Za-z_][\w.]*+) *+$"
    r"(?P<options>(?:\n++(?P=margin)[ \t]++(?:options|handler|selection|rendering):.*+"
    r"(?:\n++(?P=margin)[ \t]++\S.*+)*+)?)",
    re.M,
)
_CONTAINER_END = re.compile(r"^[ \t>]*+:::++[ \t]*+$", re.M)


def expand(original: Original, text: str) -> str:
    """`text` has `\\n` at its line ends."""
    includes = Includes(original)
    return _IncludeExpander(includes, text).page(text, IncludeSpot(includes, (original.path,)))


class _IncludeExpander:
    def __init__(self, includes: Includes, text: str) -> None:
        self._includes = includes
        self._has_containers = ":::" in text and bool(_CONTAINER_END.search(text))
        spans = "\n".join(span[0] for span in CODE_SPAN.finditer(text))
        self._explained = [syntax for syntax in SYNTAXES if syntax.mark.search(spans)]

    def page(self, text: str, place: IncludeSpot) -> str:
        parts = []
        for run in split_runs(text.split("\n")):
            if run.fence:
                parts += self._fence(run, place)
            else:
                prose = self._replace("\n".join(run.lines), place, None)
                parts.append(_OBJECT.sub(self._object, prose) if ":::" in prose else prose)
        return "\n".join(parts)

    def _fence(self, run: Stretch, place: IncludeSpot) -> list[str]:
        assert run.fence
        code = "\n".join(run.code)
        replaced = self._replace(code, place, run)
        if replaced == code:
            return run.lines
        if not replaced.strip(" \t\n>"):
            return []
        marker = fence_for(replaced, run.fence.marker)
        opening = run.fence.margin + marker + run.fence.info
        return [opening, replaced.rstrip(), run.fence.inner_margin + marker]

    def _replace(self, text: str, place: IncludeSpot, fence: Stretch | None) -> str:
        parts = []
        done = 0
        for match, syntax in _directives(text, in_code=fence is not None):
            line_start = text.rfind("\n", done, match.start()) + 1 or done
            before = text[line_start : match.start()]
            lines = self._lines_for(match, syntax, place, fence, before)
            if lines is None:
                continue
            parts.append(text[done:line_start])
            done = match.end()
            if _is_alone(match, before) and not lines:
                done += 1
            else:
                parts.append(self._indented(lines, before))
        return "".join(parts) + text[done:]

    def _lines_for(
        self,
        match: re.Match[str],
        syntax: IncludeSyntax,
        place: IncludeSpot,
        fence: Stretch | None,
        before: str,
    ) -> list[str] | None:
        """None if the directive is only an example, and stays."""
        if escape := match.groupdict().get("escape"):
            return [match[0].removeprefix(escape)]
        if syntax.needs_own_line and not MARGIN.fullmatch(before):
            return None
        files = syntax.resolve(match, place) if len(place.chain) <= MAX_DEPTH else []
        if not files and self._is_example(syntax, fence, before):
            return None
        lines = []
        for file in files:
            if file.language == "svg" and not fence and not syntax.gives_code:
                continue  # the page shows it as a picture
            is_block = syntax.gives_code or _is_program_in_prose(file, fence, match, before)
            lines += self._included(file, is_block, place, fence)
        return lines

    def _included(
        self, file: File, as_code: bool, place: IncludeSpot, fence: Stretch | None
    ) -> list[str]:
        text = "\n".join(self._includes.take(file.lines))
        inside = IncludeSpot(self._includes, (*place.chain, file.path))
        if not text.strip():
            return []
        if as_code:
            return code_block(text, file.language).split("\n")
        if fence:
            return self._replace(text, inside, fence).split("\n")
        return self.page(_FRONT_MATTER.sub("", text), inside).split("\n")

    def _is_example(self, syntax: IncludeSyntax, fence: Stretch | None, before: str) -> bool:
        """Whether a directive that leads to no file shows how to write one."""
        is_explained = syntax in self._explained
        if fence is None:
            return is_explained and before.expandtabs(4).startswith("    ")
        holds_fence = any("```" in line for line in fence.code[:100])
        return is_explained or holds_fence or fence.language.lower() in _EXAMPLE_LANGUAGES

    def _indented(self, lines: list[str], before: str) -> str:
        """The lines, where the first follows `before`, kept inside its list item or quote."""
        margin = MARGIN.match(before)
        assert margin
        indent = re.sub(r"[^\t>]", " ", margin[0])
        rest = []
        for line in lines[1:]:
            self._includes.take([indent])
            rest.append(indent + line if line else indent.rstrip())
        return "\n".join([before + "".join(lines[:1]), *rest])

    def _object(self, block: re.Match[str]) -> str:
        """With no dot and no options, `::: tip` opens a box, if the page ends one."""
        name = block["name"]
        if self._has_containers and "." not in name and not block["options"]:
            return block[0]
        repository = self._includes.repository
        lines = []
        if repository:
            settings = plain_yaml(block["options"][:LONGEST_OPTIONS].expandtabs(4))
            options = settings.get("options") or settings.get("selection")
            options = options if isinstance(options, dict) else {}
            codebase = remembered(repository, Codebase)
            lines = mkdocstrings.describe(codebase, self._includes, name, options)
        return self._indented(lines, block["margin"])


def _is_program_in_prose(
    file: File, fence: Stretch | None, match: re.Match[str], before: str
) -> bool:
    """Without a fence, its comments would be read as headings."""
    return fence is None and _is_alone(match, before) and file.language not in _PROSE_LANGUAGES


def _is_alone(match: re.Match[str], before: str) -> bool:
    """Whether the directive has its line to itself."""
    return not before.strip(" \t>") and match.string[match.end() : match.end() + 1] in ("", "\n")


def _directives(text: str, in_code: bool) -> Iterator[tuple[re.Match[str], IncludeSyntax]]:
    """Each directive in order, but for those in a code span."""
    found = _matches(text, in_code)
    if found and not in_code:
        found += [(span, None) for span in CODE_SPAN.finditer(text)]
    end = 0
    for match, syntax in sorted(found, key=lambda pair: pair[0].start()):
        if match.start() >= end:
            end = match.end()
            if syntax:
                yield match, syntax


def _matches(text: str, in_code: bool) -> list[tuple[re.Match[str], IncludeSyntax | None]]:
    found: list[tuple[re.Match[str], IncludeSyntax | None]] = []
    for syntax in SYNTAXES:
        if syntax.mark.search(text) and not (in_code and syntax.gives_code):
            found += [(match, syntax) for match in syntax.pattern.finditer(text)]
    return found
