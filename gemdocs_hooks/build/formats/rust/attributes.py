"""What the doc comments and attributes above an item say."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

_STRING = re.compile(r'r(#*+)"(?P<raw>.*?)"\1|"(?P<plain>(?:[^"\\]|\\.)*+)"', re.S)
_ESCAPE = re.compile(r"\\(?:\n\s*+|(.))")
_CONDITIONAL = re.compile(
    r"cfg_attr\s*+\(\s*+(?P<condition>(?:[^(),]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))++)"
    r",\s*+(?P<attribute>.*)\)$",
    re.S,
)
_NAME = re.compile(r"[\w:]*+")
_FEATURE = re.compile(r'\bfeature\s*+=\s*+"([\w+./-]++)"')
_ONLY_IN_TESTS = re.compile(r"cfg\s*+\(\s*+(?:all\s*+\(\s*+)?(?:test|doctest)\b")
# These make no items. Any other attribute is a macro, and may.
_PLAIN = re.compile(
    r"(?:allow|cfg|cfg_attr|cold|deny|deprecated|doc|expect|feature|forbid|inline|link\w*+|macro_\w++"
    r"|must_use|no_\w++|non_exhaustive|path|repr|rustfmt|track_caller|warn|recursion_limit)\b"
    r"|derive\((?:\s*+(?:Clone|Copy|Debug|Default|Eq|Hash|Ord|PartialEq|PartialOrd)\b,?)*+\s*+\)"
)


@dataclass(slots=True)
class Attributes:
    doc: list[str] = field(default_factory=list)
    deprecation: str = ""
    features: tuple[str, ...] = ()
    is_hidden: bool = False
    is_inlined: bool = False
    is_for_tests: bool = False
    is_exported_macro: bool = False
    may_make_items: bool = False
    path: str = ""
    procedural: str = ""
    """The attribute that makes a function a macro."""

    def copy(self) -> "Attributes":
        return replace(self, doc=self.doc[:])

    def add_comment(self, comment: str) -> None:
        """`comment` is a doc comment with its marks."""
        if comment.startswith("//"):
            self.doc.append(comment[3:].rstrip())
            return
        lines = comment[3:-2].split("\n")
        if all(line.lstrip().startswith("*") for line in lines[1:] if line.strip()):
            lines[1:] = [line.lstrip()[1:] for line in lines[1:]]
        self.doc += lines

    def add(self, attribute: str, read_file: Callable[[str], str]) -> None:
        """`attribute` is what stands between the brackets. Every feature counts as turned on."""
        if conditional := _CONDITIONAL.match(attribute):
            if conditional["condition"].startswith(("not", "test")):
                return
            attribute = conditional["attribute"]
        self.may_make_items |= not _PLAIN.match(attribute)
        found = _NAME.match(attribute)
        name = found[0] if found else ""
        if name == "doc":
            self._add_doc(attribute[3:].lstrip(), read_file)
        elif name == "cfg":
            self.is_for_tests |= bool(_ONLY_IN_TESTS.match(attribute))
            self._add_features(attribute)
        else:
            self._add_mark(name, attribute)

    def _add_mark(self, name: str, attribute: str) -> None:
        if name == "deprecated":
            self.deprecation = _deprecation(attribute)
        elif name == "macro_export":
            self.is_exported_macro = True
        elif name == "path":
            self.path = self.path or first_string(attribute)
        elif name.startswith("proc_macro"):
            self.procedural = attribute

    def _add_doc(self, rest: str, read_file: Callable[[str], str]) -> None:
        if rest.startswith("("):
            words = re.findall(r"\w+", _STRING.sub("", rest))
            self.is_hidden |= "hidden" in words
            self.is_inlined |= "inline" in words
            if "feature" in words:  # what the authors want shown, in place of what `cfg` says
                self.features = ()
                self._add_features(rest)
        elif "include_str!" in rest[:40]:
            self.doc += [f" {line}" for line in read_file(rest).split("\n")]
        elif _STRING.match(rest[1:].lstrip()):
            text = first_string(rest)
            self.doc += (text if text.startswith(" ") else f" {text}").split("\n")

    def _add_features(self, condition: str) -> None:
        if "not(" not in condition and "any(" not in condition:
            self.features = tuple(dict.fromkeys([*self.features, *_FEATURE.findall(condition)]))


def strings_in(code: str) -> list[str]:
    return list(map(_value, _STRING.finditer(code)))


def first_string(code: str) -> str:
    found = _STRING.search(code)
    return _value(found) if found else ""


def _value(literal: re.Match[str]) -> str:
    if literal["raw"] is not None:
        return literal["raw"]
    characters = {"n": "\n", "t": "\t", "r": "", None: ""}
    return _ESCAPE.sub(lambda escape: characters.get(escape[1], escape[1]), literal["plain"])


def _deprecation(attribute: str) -> str:
    since = re.search(r'\bsince\s*+=\s*+"([^"]*+)"', attribute)
    note = re.search(r"(?:\bnote|^deprecated)\s*+=(.*)", attribute, re.S)
    text = " ".join(first_string(note[1]).split()) if note else ""
    if since:
        return f"Deprecated since {since[1]}: {text}" if text else f"Deprecated since {since[1]}."
    return text or "Deprecated."
