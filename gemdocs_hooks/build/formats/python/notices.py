"""Recognises a notice of deprecation, and puts what it says into one message."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from gemdocs_hooks.build.formats.python.definitions import arguments_of, dotted_name, last_name
from gemdocs_hooks.build.formats.python.doc_blocks import DEPRECATED_SINCE
from gemdocs_hooks.build.formats.python.docstrings import one_paragraph
from gemdocs_hooks.build.formats.python.values import GAP, Evaluator, Frame
from gemdocs_hooks.core.shortening import shortened

BARE_NOTICE = "Deprecated."
LONGEST_NOTICE = 500
SAYS_REMOVED = re.compile(r"\b(removed|renamed|no longer|deprecated|replaced by)\b", re.IGNORECASE)
_CATEGORY = re.compile(r"Deprecat|RemovedIn|MovedIn")
_WARNS = re.compile(r"_*(warn(_external|_explicit|ing)?|(emit|issue)\w*_warning|warn_and_\w+)")
_HELPER = re.compile(
    r"_*(((note|issue|emit|show|report)_)?deprecat(e|ed|ion)"
    r"|\w*warn\w*deprecat\w*|\w*deprecat\w*warn\w*)"
)
_CONDITIONAL_HELPER = re.compile(r"check|maybe|ignore|suppress|catch|filter|silence|_if|_on_|_for_")
_REPLACEMENT_KEYWORD = re.compile(r"alt|replace|new|instead|use|successor")
_IDLE_KEYWORD = re.compile(r"(old_)?name|obj_type|.*(target|url|link|code|category|module|package)")
_NAME = re.compile(r"[A-Za-z_][\w.]*(\(\))?")
_VERSION = re.compile(r"v?\d+(\.\w+)+")

_DOC_NOTICE = re.compile(
    rf"{DEPRECATED_SINCE} ?[^\s:]*(?:\.$|: )"
    r"|\W{0,3}(?:DEPRECATED\b|Deprecated\b(?=[.:;,!*)\]]| - "
    r"| in | since | as of | alias| and | as | use |$))[.:;,!*)\] -]*"
)
_THING = "function|method|class|property|attribute|module|parameter|argument|keyword|option|field"
_ADVICE = (
    r"(?:please )?(?:use|call|prefer|see|import|replaced|renamed|in favou?r|alias|it |will be)"
)
_WORD = re.compile(r"\w+")
_ITSELF = "ITS_OWN_NAME"
_SUBJECT = (
    rf"(?:this(?: (?:{_THING}|value|api|alias))?"
    rf"|(?:the )?\W{{0,3}}(?:[\w.]+\.)?{_ITSELF}\W{{0,5}}(?: ?(?:{_THING}))?)"
)
_STATED = re.compile(rf"(?i)(?:^|[.:*] ){_SUBJECT} (?:is|has been|was)(?: now)? deprecated")
_FITTING = re.compile(
    rf"(?i){_ADVICE}|{_SUBJECT} (?:is|has|was|will)\b|\W*$|(in|since|as of) \S*\d"
)
_CONDITION = re.compile(
    r"(?i)deprecated (for|if|on|with|outside|unless|to)\b(?! removal)|will be deprecated"
    r"|\b(when|without|passing|calling)\b"
)
_STATES_KEYWORD = re.compile(
    rf"(?i)(?:the )?(?:(?:{_THING}) )?\W?(\w+)\W?(?: (?:{_THING}|kwarg)){{0,2}}"
    r"(?: (?:to|of|in|for)(?: \S+){1,2})? (?:is|has been|was) deprecated"
)
_PARTIAL = re.compile(
    r"\b(passing|calling|using|support(s|ing)? for|default|positional(ly)?|behaviou?r|values|when"
    r"|as an?|type of|strings?|integers?)\b|['\"]\w+['\"]`? (is|are|and)",
    re.IGNORECASE,
)


@dataclass
class Notices:
    whole: str = ""
    deprecated: dict[str, str] = field(default_factory=dict)
    removed: dict[str, str] = field(default_factory=dict)
    """This and `deprecated` are by parameter."""
    accepted: list[str] = field(default_factory=list)
    """Old names of parameters that it takes without a word."""
    understood: list[ast.expr] = field(default_factory=list)
    """The decorators that do no more than this says."""

    def with_those_of(self, onward: "Notices", kept: list[str]) -> "Notices":
        """For a function that passes its keywords on to another, all but those that it keeps."""
        deprecated = {name: text for name, text in onward.deprecated.items() if name not in kept}
        removed = {name: text for name, text in onward.removed.items() if name not in kept}
        return replace(
            self, deprecated=deprecated | self.deprecated, removed=removed | self.removed
        )


def warning_in(call: ast.Call, evaluator: Evaluator, frame: Frame) -> str:
    """What this call warns of, if that is a deprecation."""
    name = last_name(call.func)
    if _HELPER.fullmatch(name) and not _CONDITIONAL_HELPER.search(name):
        is_told = any(isinstance(evaluator.constant(arg, frame), str) for arg in arguments_of(call))
        return gathered(call, "", evaluator, frame) if is_told else ""
    return _warned(arguments_of(call), evaluator, frame) if _WARNS.fullmatch(name) else ""


def _warned(arguments: list[ast.expr], evaluator: Evaluator, frame: Frame) -> str:
    categories = " ".join(map(last_name, arguments))
    message = message_in(arguments, evaluator, frame)
    if _CATEGORY.search(categories):
        return message or BARE_NOTICE
    is_told = "FutureWarning" in categories and SAYS_REMOVED.search(message)
    return message if is_told or "deprecated" in message.lower() else ""


def message_in(arguments: list[ast.expr], evaluator: Evaluator, frame: Frame) -> str:
    """The text that a warning or an error is made with."""
    if arguments and isinstance(arguments[0], ast.Call) and "Warn" in last_name(arguments[0]):
        arguments = arguments_of(arguments[0])
    value = evaluator.constant(arguments[0], frame) if arguments else ""
    return tidied(value) if isinstance(value, str) else ""


def gathered(call: ast.expr, subject: str, evaluator: Evaluator, frame: Frame) -> str:
    """A message from what a library passes to its own helper: sentences, a version, a name."""
    if not isinstance(call, ast.Call):
        return BARE_NOTICE
    texts = _texts_in(call, evaluator, frame)
    replacement = _replacement(texts, subject)
    sentences = [_sentence(text) for _, text in texts if " " in text and text != replacement]
    if replacement:
        sentences.append(_advice(replacement))
    return tidied(" ".join([_opening(texts, sentences), *sentences]))


def _texts_in(call: ast.Call, evaluator: Evaluator, frame: Frame) -> list[tuple[str, str]]:
    """Each argument that says something, after its keyword."""
    told = [argument for argument in call.args if dotted_name(argument) != "__name__"]
    texts = [("", _text_of(argument, evaluator, frame)) for argument in told]
    for word in call.keywords:
        if word.arg and not _IDLE_KEYWORD.fullmatch(word.arg):
            texts.append((word.arg, _text_of(word.value, evaluator, frame)))
    return [pair for pair in texts if pair[1]]


def tidied(message: str) -> str:
    message = one_paragraph(re.sub(r"%\(\w+\)s", GAP, message[: 4 * LONGEST_NOTICE]))
    return shortened(message, LONGEST_NOTICE, GAP) if message.strip(GAP + " .") else ""


def _text_of(node: ast.expr, evaluator: Evaluator, frame: Frame) -> str:
    value = evaluator.constant(node, frame)
    if isinstance(value, str):
        return value.strip() if value.strip(GAP) else ""
    name = dotted_name(node)
    is_other = re.search(r"Warning|Deprecat|RemovedIn|^self\b|^cls\b|^_|None", name)
    return "" if is_other or name.partition(".")[0] in frame.variables else name


def _replacement(texts: list[tuple[str, str]], subject: str) -> str:
    replacement = ""
    for place, (keyword, text) in enumerate(texts):
        if _REPLACEMENT_KEYWORD.match(keyword):
            return text
        # A helper inside a function is first told what it is that is deprecated.
        is_subject = text.removesuffix("()").rpartition(".")[2] == subject if subject else not place
        if not keyword and not is_subject and _NAME.fullmatch(text) and not _is_idle(text):
            replacement = text
    return "" if _has_advice(texts) else replacement


def _is_idle(text: str) -> bool:
    """As in `@deprecated("deprecated")`."""
    return bool(SAYS_REMOVED.fullmatch(text))


def _has_advice(texts: list[tuple[str, str]]) -> bool:
    return any(len(text.split()) > 3 for _, text in texts)


def _advice(replacement: str) -> str:
    if _NAME.fullmatch(replacement):
        return f"Use `{replacement}` instead."
    is_sentence = replacement[0].isupper() and " " in replacement
    if is_sentence or replacement.startswith("use ") or "instead" in replacement:
        return _sentence(replacement[0].upper() + replacement[1:])
    return f"Use {replacement} instead."


def _opening(texts: list[tuple[str, str]], sentences: list[str]) -> str:
    if any(map(SAYS_REMOVED.search, sentences)):
        return ""
    versions = [text for word, text in texts if _VERSION.fullmatch(text) and "remov" not in word]
    return f"Deprecated since {versions[0]}." if versions else BARE_NOTICE


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!")) else text + "."


def keyword_deprecated_by(warning: str) -> str:
    """The name that a warning such as "The 'x' argument is deprecated" is about, or ""."""
    found = _STATES_KEYWORD.match(warning)
    return found[1] if found and not _CONDITION.search(warning.partition(". ")[0]) else ""


def notice_in_prose(doc: str, name: str, parameters: Iterable[str]) -> str:
    """The paragraph that deprecates the thing of this name itself, not one way of using it."""
    if "eprecated" not in doc and "EPRECATED" not in doc:
        return ""
    for block in doc.split("\n\n"):
        if "eprecated" in block.lower() and not block.startswith(("```", "- `", " ")):
            general = _WORD.sub(lambda word: _ITSELF if word[0] == name else word[0], block)
            marked = _DOC_NOTICE.match(general)
            found = _FITTING.match(general[marked.end() :]) if marked else _STATED.search(general)
            if found and not _is_partial(general, parameters):
                return tidied(
                    block.replace("**", "").replace(f"{DEPRECATED_SINCE}:", "Deprecated:")
                )
    return ""


def _is_partial(block: str, parameters: Iterable[str]) -> bool:
    claim = re.split(r"(?i)\b(?:use|instead|favou?r)\b|(?<=[a-z`])\. ", block)[0]
    if _CONDITION.search(claim):
        return True
    if _ITSELF in claim or re.search(rf"[Tt]his ({_THING})", claim):
        return False
    return bool(_PARTIAL.search(claim)) or any(f"`{name}`" in claim for name in parameters)
