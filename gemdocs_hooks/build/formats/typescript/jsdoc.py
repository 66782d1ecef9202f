"""A JSDoc comment as plain Markdown."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from gemdocs_hooks.build.formats.typescript.scopes import Declaration

MOST_SUMMARY = 240
MOST_DEPRECATION = 300

_MARGIN = re.compile(r"^[ \t]*\*(?!\*\S) ?", re.MULTILINE)
_TAG_OR_CODE = re.compile(
    r"```.*?```|`[^`\n]*`|^[ \t]{0,2}@([a-zA-Z]+)(?![\w/(.-])"
    r"|[ \t]@(deprecated|default|param|returns?|since|see|internal)\b",
    re.MULTILINE | re.DOTALL,
)
_LINK = re.compile(r"\{@(?:link|linkcode|linkplain|code|see)\s++([^\s|{}]++)[\s|]*+([^{}]*+)\}")
_EMBEDDED_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\]\(data:[^)]*\)?")
_HTML = re.compile(r"</?(p|code|b|i|em|strong|ul|ol|li|br|a|note|important|d[ltd])\b[^<>]*>")
_HTML_MARKS = {"<p": "\n\n", "<li": "\n- ", "<br": "\n", "<code": "`", "</code": "`"}
_PARAMETER = re.compile(r"\[?([\w$.]+)(?:\s*=[^\]\n]*)?\]?[\s:-]*(.*)", re.DOTALL)
_CAPTION = re.compile(r"\s*<caption>(.*?)</caption>", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?=\s|$)")
_SENTENCE_GAP = re.compile(r"(?<=[.!?]) (?=[A-Z])")
_ADVICE = re.compile(r"deprecat|instead|favou?r|replace|\buse\b|\bsee\b|migrat", re.IGNORECASE)
_PROSE_TAGS = {"", "description", "desc", "summary", "remarks", "classdesc", "usageNotes"}
_PARAMETER_TAGS = {"param", "arg", "argument", "property", "prop"}
_HIDING_TAGS = {"internal", "private", "ignore", "hidden"}
_LABELS = {
    "default": "Default",
    "defaultValue": "Default",
    "deprecated": "Deprecated",
    "experimental": "Experimental",
    "note": "Note",
    "return": "Returns",
    "returns": "Returns",
    "see": "See",
    "since": "Since",
    "throws": "Throws",
    "warning": "Warning",
}


class JsDoc(NamedTuple):
    markdown: str = ""
    summary: str = ""
    is_internal: bool = False


def read(declaration: Declaration) -> JsDoc:
    if declaration.comment is None:
        return JsDoc()
    prose = []
    blocks: list[str] = []
    is_internal = False
    for tag, body in _sections(_comment(declaration)):
        is_internal |= tag in _HIDING_TAGS
        block = _block(tag, body)
        if not block:
            continue
        if tag in _PROSE_TAGS:
            prose.append(block)
        if blocks and block.startswith(blocks[-1]):
            del blocks[-2:]  # a description often begins with the summary
        is_next_item = tag in _PARAMETER_TAGS and blocks and blocks[-1].startswith("- `")
        blocks += ["\n" if is_next_item else "\n\n", block]
    return JsDoc("".join(blocks[1:]), _summary(prose), is_internal)


def deprecation(declaration: Declaration) -> str:
    comment = declaration.comment
    data = declaration.scope.file.data
    if comment is None or data.find(b"@deprecated", comment.start_byte, comment.end_byte) < 0:
        return ""
    sections = list(_sections(_comment(declaration)))
    for tag, body in sections:
        if tag == "deprecated":
            said = " ".join(_prose(body).split()).lstrip("-:– ")
            return _shortened(said) or _advice_in(sections[0][1]) or "Deprecated."
    return ""


def _advice_in(description: str) -> str:
    """With a bare tag, the description may say what to do."""
    sentences = _SENTENCE_GAP.split(" ".join(_prose(description).split()))
    return _shortened(" ".join(sentence for sentence in sentences if "instead" in sentence))


def _shortened(notice: str) -> str:
    """A long notice often begins with the thing's whole description, and ends with the advice."""
    if len(notice) > MOST_DEPRECATION:
        advising = filter(_ADVICE.search, _SENTENCE_GAP.split(notice))
        notice = " ".join(advising) or notice
    return notice[: 2 * MOST_DEPRECATION]


def _comment(declaration: Declaration) -> str:
    assert declaration.comment is not None
    written = declaration.scope.file.written(declaration.comment)
    return _MARGIN.sub("", written[3:-2].rstrip("*"))


def _sections(comment: str) -> Iterator[tuple[str, str]]:
    """Each tag with its text. What comes before the first tag has the tag ""."""
    tag = ""
    start = 0
    if "@" in comment:
        for found in _TAG_OR_CODE.finditer(comment):
            if found.lastindex:
                yield tag, comment[start : found.start()]
                tag = found[found.lastindex]
                start = found.end()
    yield tag, comment[start:]


def _block(tag: str, body: str) -> str:
    if tag in _PROSE_TAGS:
        return _prose(body)
    if tag in _PARAMETER_TAGS:
        return _parameter(body)
    if tag == "example":
        return _example(body)
    if tag not in _LABELS:
        return ""
    said = _prose(_without_type(body) if tag.startswith("return") else body).removeprefix("- ")
    if said.startswith("```"):
        return f"{_LABELS[tag]}:\n\n{said}"
    if said:
        return f"{_LABELS[tag]}: {said}"
    return f"{_LABELS[tag]}." if tag in ("deprecated", "experimental") else ""


def _prose(body: str) -> str:
    if "{@" in body:
        body = _LINK.sub(_link_text, body)
    if "](data:" in body:
        body = _EMBEDDED_IMAGE.sub("", body)
    if "</p>" in body or "</code>" in body:
        body = _HTML.sub(_html_mark, body)
        body = re.sub(r"\n\s*\n\s*", "\n\n", re.sub(r"(?m)^[ \t]+", "", body))
    return _with_fences_closed(body.strip())


def _with_fences_closed(markdown: str) -> str:
    """An open fence would swallow the docs that follow it."""
    return markdown + "\n```" if markdown.count("```") % 2 else markdown


def _link_text(link: re.Match[str]) -> str:
    target = link[1]
    label = link[2].strip()
    if "://" in target:
        return f"[{label}]({target})" if label else target
    return label or f"`{target}`"


def _html_mark(tag: re.Match[str]) -> str:
    return _HTML_MARKS.get(tag.string[tag.start() : tag.end(1)], "")


def _without_type(body: str) -> str:
    body = body.lstrip()
    if not body.startswith("{") or body.startswith("{@"):
        return body
    depth = 0
    for brace in re.finditer(r"[{}]", body):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return body[brace.end() :].lstrip()
    return body


def _parameter(body: str) -> str:
    found = _PARAMETER.match(_without_type(body))
    said = " ".join(_prose(found[2]).split()) if found else ""
    return f"- `{found[1]}`: {said}" if found and said else ""


def _example(body: str) -> str:
    caption = _CAPTION.match(body)
    title = f"Example: {caption[1].strip()}" if caption else "Example:"
    if caption:
        body = body[caption.end() :]
    if "```" in body:
        return f"{title}\n\n{_prose(textwrap.dedent(body))}"
    code = textwrap.dedent(body.lstrip(" ")).strip("\n").rstrip()
    return f"{title}\n\n```js\n{code}\n```" if code else ""


def _summary(prose: list[str]) -> str:
    for block in prose:
        for paragraph in block.partition("```")[0].split("\n\n"):
            words = " ".join(paragraph[: 4 * MOST_SUMMARY].split())
            if words and not words.startswith("#"):
                end = _SENTENCE_END.search(words)
                return words[: end.end() if end else None][:MOST_SUMMARY]
    return ""
