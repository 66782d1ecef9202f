"""A doc comment as rustdoc shows it: no hidden lines of code, and no links to Rust paths."""

import re
import textwrap

from gemdocs_hooks.build.formats.markdown_text import Stretch, fence_for, split_runs
from gemdocs_hooks.build.formats.rust.attributes import Attributes

_RUST_FENCE = re.compile(
    r"(?:(?:rust|ignore[\w-]*+|no_run|should_panic|compile_fail|edition\d++|E\d++|test_harness|standalone_crate)\b[\s,]*+)*+$|rust\b"
)
_HIDDEN_LINE = re.compile(r"[\s>]*+#(?:\s|$)")
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)([^\[\]\n]++)\]:\s++(\S++).*+\n?", re.M)
_LINK = re.compile(
    r"`[^`\n]*+`|(?<![\w\]!\\])\[(?!\^)(?P<words>(?:`[^`\n]*+`|[^\[\]`]){1,300}+)\]"
    r"(?:\((?P<address>(?:[^()\n]|\([^()\n]*+\)){0,500}+)\)|\[(?P<label>[^\[\]\n]*+)\])?"
)
_HEADING = re.compile(r"^(#{1,6}) ++(.++)", re.M)
_PATH = re.compile(r"(?:\w++::)++\w++(?:\(\)|!)?|[A-Z][a-z]\w*+")


def to_markdown(attributes: Attributes, has_sections: bool) -> str:
    text = textwrap.dedent("\n".join(attributes.doc)).strip("\n")
    if any(mark in text for mark in "[#~") or "```" in text:
        text = _cleaned(text, has_sections)
    if attributes.features:
        names = " and ".join(f"`{name}`" for name in attributes.features)
        text += f"\n\n**Needs the feature {names}.**"
    return text.strip()


def _cleaned(text: str, has_sections: bool) -> str:
    addresses = {label.lower(): address for label, address in _DEFINITION.findall(text)}
    parts = []
    for run in split_runs(text.split("\n")):
        if run.fence:
            parts += _example(run)
            continue
        prose = _DEFINITION.sub("", "\n".join(run.lines))
        prose = _LINK.sub(lambda link: _link(link, addresses), prose)
        parts.append(_HEADING.sub(_section if has_sections else r"**\2**", prose))
    return "\n".join(parts)


def _section(heading: re.Match[str]) -> str:
    return f"{heading[1][:5]}# {heading[2]}"


def _example(run: Stretch) -> list[str]:
    assert run.fence
    info = run.fence.info.strip()
    if not _RUST_FENCE.match(info):
        return [run.lines[0], *run.code, run.fence.inner_margin + run.fence.marker]
    shown = [line for line in run.code if not _HIDDEN_LINE.match(line)]
    code = re.sub(r"(?m)^([ \t]*+)##", r"\1#", "\n".join(shown)).strip("\n")
    if not code.strip():
        return []
    marker = fence_for(code)
    # Without the word, an example of a mistake would read as advice.
    language = "rust,compile_fail" if "compile_fail" in info else "rust"
    return [run.fence.margin + marker + language, code, run.fence.inner_margin + marker]


def _link(link: re.Match[str], addresses: dict[str, str]) -> str:
    words = link["words"]
    if not words:
        return link[0]
    address = link["address"] or addresses.get((link["label"] or words).lower(), "")
    if address.startswith(("http://", "https://")):
        return f"[{words}]({address})"
    if address or words.startswith("`"):
        return re.sub(r"^`\w++@", "`", words)
    if _PATH.fullmatch(link["label"] or words):
        return words if link["label"] else f"`{words}`"
    return link[0]
