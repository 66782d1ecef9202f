"""A docstring in Google's, NumPy's or Sphinx's style, or in Markdown, as plain Markdown."""

import re
from dataclasses import dataclass, field

from gemdocs_hooks.build.formats.python import doc_blocks
from gemdocs_hooks.build.formats.python.doc_blocks import Lines, fenced, list_item
from gemdocs_hooks.build.formats.python.inline_markup import plain_inline
from gemdocs_hooks.core.shortening import shortened

LONGEST_SUMMARY = 300
LONGEST_DOCSTRING = 200_000
_DEEPEST_BLOCK = 12
_PARAMETER_SECTIONS = {
    *("args", "arguments", "parameters", "params", "other parameters"),
    *("keyword args", "keyword arguments", "keyword parameters", "kwargs"),
}
_LIST_SECTIONS = {
    *("attributes", "methods", "raises", "warns", "see also"),
    *("returns", "return", "yields", "yield", "receives"),
}
_PROSE_SECTIONS = {"example", "examples", "note", "notes", "warning", "warnings", "usage", "todo"}
_FIELD_SECTIONS = {
    **dict.fromkeys(("param", "parameter", "arg", "argument", "key", "keyword"), "Parameters"),
    **dict.fromkeys(("ivar", "cvar", "var"), "Attributes"),
    **dict.fromkeys(("raise", "raises", "except", "exception"), "Raises"),
}
_FIELD = re.compile(r"[:@]([A-Za-z][\w-]*)(?: ([^:`]*))?:(?!`)\s*(.*)")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?) ?::\s*(.*)")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) +([\w-]+)[\w ]*(?:"(.*)")?')
_GOOGLE_ITEM = re.compile(
    r"(?:[-*] )?[*`]*?(\*{0,2}[\w.]+)[*`]*\s*(?:\((.*?)\))?\s*(?::|-\s)\s*(.*)"
)
_NUMPY_ITEM = re.compile(r"([^:]++)(?::(?:\s+|$)(.*))?")
# The docstring of compiled code often opens with the function's signature.
_CALL_FORM = re.compile(r"[\w.]++\(.*\)(?: -> [^.]++)?")
_UNDERLINE = re.compile(r"([-=~^*+#\"'])\1{2,}")
_SENTENCE_END = re.compile(r"\.(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?= +[^a-z ])")
_NOT_PROSE = ("```", "- `", "**", "Added in version", "Changed in version", "|")


@dataclass
class Docstring:
    blocks: list[str] = field(default_factory=list)
    parameters: dict[str, str] = field(default_factory=dict)
    """The text of each parameter that it describes."""
    asides: set[str] = field(default_factory=set)
    """The blocks that were indented under something, and so speak of that."""

    @property
    def text(self) -> str:
        return "\n\n".join(self.blocks)

    @property
    def summary(self) -> str:
        prose = (block for block in self.blocks if not block.startswith(_NOT_PROSE))
        first = next(prose, "").partition("\n")[0]
        if ". " in first and (end := _SENTENCE_END.search(first)):
            first = first[: end.end()]
        return shortened(first, LONGEST_SUMMARY, "…")


def read_docstring(raw: str) -> Docstring:
    doc = Docstring()
    if "\n" not in raw and not raw.startswith((":", "..")):
        doc.blocks = [plain_inline(raw[:LONGEST_DOCSTRING].strip())] if raw.strip() else []
        return doc
    first, *others = map(str.rstrip, raw[:LONGEST_DOCSTRING].expandtabs().split("\n"))
    lines = [first.lstrip(), *doc_blocks.dedented(others)]
    doc.blocks = _Reader(lines, doc, 0).blocks()
    if doc.blocks and _CALL_FORM.fullmatch(doc.blocks[0]):
        doc.blocks[0] = fenced(doc.blocks[:1])
    return doc


def one_paragraph(raw: str) -> str:
    """A message, such as a warning's, on one line and without markup."""
    return plain_inline(" ".join(raw.split()))


class _Reader:
    def __init__(self, lines: list[str], doc: Docstring, depth: int) -> None:
        self._lines = Lines(lines)
        self._doc = doc
        self._depth = depth
        self._blocks: list[str] = []
        self._section = ""

    def blocks(self) -> list[str]:
        lines = self._lines
        while lines.skip_blank():
            line = lines.current
            if line[0] == " ":
                aside = self._quoted(lines.take_indented())
                self._doc.asides.update(aside)
                self._blocks += aside
            elif not (self._marked(line) or self._titled(line)):
                self._paragraph()
        return self._blocks

    def _inner(self, lines: list[str]) -> list[str]:
        if self._depth >= _DEEPEST_BLOCK or doc_blocks.is_one_paragraph(lines):
            return [one_paragraph(" ".join(lines))] if any(lines) else []
        return _Reader(lines, self._doc, self._depth + 1).blocks()

    def _quoted(self, lines: list[str]) -> list[str]:
        return [fenced(lines)] if doc_blocks.looks_like_code(lines) else self._inner(lines)

    def _marked(self, line: str) -> bool:
        """Reads a block that its first characters give away."""
        if line[0].isalpha():
            return False
        if verbatim := doc_blocks.take_verbatim(self._lines):
            doc_blocks.add_verbatim(self._blocks, verbatim)
        elif line.startswith(".. ") or line == "..":
            self._directive(line)
        elif found := _FIELD.fullmatch(line):
            self._field(found[1].lower(), found[2] or "", found[3])
        elif found := _ADMONITION.match(line):
            body = self._inner(self._lines.take_body(""))
            self._blocks += doc_blocks.labelled(found[2] or found[1].capitalize(), body)
        elif _UNDERLINE.fullmatch(line):
            self._lines.advance()
        else:
            return False
        return True

    def _titled(self, line: str) -> bool:
        """Reads a section's title, and the section too if it is a list."""
        title = line.strip("*#: ")
        if _UNDERLINE.fullmatch(self._lines.following):
            self._lines.advance(2)
            self._begin(title)
            if title.lower() in _PARAMETER_SECTIONS | _LIST_SECTIONS:
                self._numpy_items(title.lower())
            return True
        if line.endswith((":", ":**")) and not line.endswith("::") and self._google_section(title):
            return True
        if line.startswith(("# ", "## ", "### ", "#### ")):
            self._lines.advance()
            self._begin(title)
            return True
        return False

    def _begin(self, title: str) -> None:
        self._section = title
        self._blocks.append(f"**{plain_inline(title)}**")

    def _add_item(self, name: str, kind: str, body: list[str], is_parameter: bool) -> None:
        blocks = self._inner(body)
        names = [part.strip(" `").replace("\\", "") for part in name.split(",")]
        if is_parameter:
            for one in names:
                self._doc.parameters.setdefault(one.strip("*"), "\n\n".join(blocks))
        item = list_item(names, one_paragraph(kind), blocks)
        if self._blocks and self._blocks[-1].startswith("- `"):
            self._blocks[-1] += "\n" + item
        else:
            self._blocks.append(item)

    def _numpy_items(self, section: str) -> None:
        lines = self._lines
        while lines.skip_blank() and not _UNDERLINE.fullmatch(lines.following):
            found = _NUMPY_ITEM.fullmatch(plain_inline(lines.current))
            if not found or not doc_blocks.is_list_of_names(found[1].rstrip()):
                return
            if section == "see also":
                self._add_item(found[1], "", lines.take_body(found[2] or ""), False)
            else:
                is_parameter = section in _PARAMETER_SECTIONS
                self._add_item(found[1], found[2] or "", lines.take_body(""), is_parameter)

    def _google_section(self, title: str) -> bool:
        section = title.lower()
        if section not in _PARAMETER_SECTIONS | _LIST_SECTIONS | _PROSE_SECTIONS:
            return False
        body = self._lines.take_body("") or self._lines.take_bullets()
        self._begin(title)
        if section in _PROSE_SECTIONS or section.startswith(("return", "yield")):
            self._blocks += self._quoted(body)
            return True
        items = Lines(body)
        while items.skip_blank():
            if found := _GOOGLE_ITEM.fullmatch(items.current):
                is_parameter = section in _PARAMETER_SECTIONS
                self._add_item(found[1], found[2] or "", items.take_body(found[3]), is_parameter)
            else:
                self._blocks += self._inner(items.take_body(items.current))
        return True

    def _field(self, kind: str, argument: str, text: str) -> None:
        body = self._lines.take_body(text)
        section = _FIELD_SECTIONS.get(kind)
        if section and argument.strip():
            if self._section != section:
                self._begin(section)
            declared, _, name = argument.strip().rpartition(" ")
            self._add_item(name, declared, body, section == "Parameters")
        elif kind not in ("type", "vartype", "meta"):
            label = {"return": "Returns", "rtype": "Return type"}.get(kind, kind.capitalize())
            self._section = ""
            self._blocks += doc_blocks.labelled(f"{label} {argument}".strip(), self._inner(body))

    def _directive(self, line: str) -> None:
        found = _DIRECTIVE.fullmatch(line)
        if not found:
            body = self._lines.take_body(line[3:])
            if line.startswith(".. ["):  # a reference; anything else is a comment or a target
                self._blocks += self._inner(body)
            return
        name = found[1].lower()
        body = doc_blocks.without_options(self._lines.take_body(""))
        self._blocks += doc_blocks.directive(name, found[2], body, self._inner)

    def _paragraph(self) -> None:
        text = doc_blocks.joined(self._lines.take_paragraph())
        if not text.endswith("::"):
            self._blocks.append(plain_inline(text))
            return
        if introduction := text.removesuffix("::").rstrip():
            self._blocks.append(plain_inline(introduction) + ":")
        self._lines.skip_blank()
        if code := self._lines.take_indented():
            self._blocks.append(fenced(code))
