"""Explains an error that a library raised: by the call, its parameters, and the message's words."""

from gemdocs_hooks.code.failures.failure import Failure
from gemdocs_hooks.code.failures.sighting import Call
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.core.symbols import words_of
from gemdocs_hooks.search.code_check import in_brief
from gemdocs_hooks.search.explanations import passages
from gemdocs_hooks.search.explanations.explanation import Explanation, opened
from gemdocs_hooks.search.explanations.library import Library, described, listed, summarised
from gemdocs_hooks.search.explanations.parameters import names_in, parameters_of, words_of_class
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.rank import Hit

MOST_WORDS = 40
MOST_READ = 8
MOST_FROM_ITS_DOC = 3
MOST_FROM_ELSEWHERE = 2
MOST_VARIANTS = 4
LEAST_SHARED = 10.0
LEAST_SHARE = 0.45
LEAST_SHARE_OF_A_SYMBOL = 0.7
"""A package has thousands, so some share half of any message."""
MOST_FRAMES_OF_A_PLAIN_CALL = 10
"""Further down, as under a server's `run`, the call that started it all explains nothing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord


def explain(scene: Scene, records: "list[SourceRecord]", call: Call | None) -> Explanation:
    """`records` are the library's installed package, if there is one, and its guides."""
    failure = scene.failure
    if failure.kind.endswith("ValidationError") and not _names_a_parameter(failure, call):
        return Explanation("about data that failed validation")
    sources = opened(scene, records)
    matchers = [passages.Matcher(scene.index, source, _words(failure)) for source in sources]
    found = Explanation(f"from {records[0]['name']}")
    if matchers:
        _add_docs(found, scene, matchers, call)
    if not found.remarks and not found.passages:
        found.reason += ", whose docs have nothing on it"
    return found


def _add_docs(
    found: Explanation, scene: Scene, matchers: list[passages.Matcher], call: Call | None
) -> None:
    table = scene.index.symbols(matchers[0].source.record)
    library = Library(scene, table, matchers[0]) if table else None
    if library and call and _may_be_the_projects(scene.failure) and not library.is_spoken_of(call):
        found.reason = f"in a line that calls {matchers[0].source.name}"
        return
    for matcher in matchers:
        found.passages += _cited(scene, matcher)
    quoting = _quoting(scene.failure, matchers)
    if library:
        _add_symbols(found, scene, library, call, quoting)
    else:
        found.passages += quoting[:MOST_FROM_ELSEWHERE]


def _names_a_parameter(failure: Failure, call: Call | None) -> bool:
    """Then the call, and not the data, may be what is to change."""
    names = [*parameters_of(call.symbol)[1:], *call.options] if call else []
    return not set(names).isdisjoint(names_in(failure.message.partition("\n")[0].lower()))


def _may_be_the_projects(failure: Failure) -> bool:
    """A warning may be from any call in its line, and a generic function takes anyone's types."""
    if failure.library_frames:
        return False
    is_about_types = " type '" in failure.message.lower()
    return failure.is_warning or (failure.is_from_compiler and is_about_types)


def _words(failure: Failure) -> str:
    """As one sentence. An address adds its last step, which is most often the error's code."""
    last_step = failure.address.rstrip("/").replace("#", "/").rpartition("/")[2]
    words = [word.rstrip(".?!") for word in failure.message.split() if "/" not in word]
    return " ".join([*words[:MOST_WORDS], *words_of_class(failure), last_step])


def _cited(scene: Scene, matcher: passages.Matcher) -> list[Hit]:
    """What the error itself points to: by its address, or else by its code."""
    failure = scene.failure
    source = matcher.source
    is_guide = source.record["standing"] != "installed"
    has_address = failure.address and is_guide
    hits = passages.at_address(scene.index, source, failure.address) if has_address else []
    return hits or _on_code(scene, source)


def _on_code(scene: Scene, source: Segments) -> list[Hit]:
    failure = scene.failure
    if not failure.code or failure.is_from_compiler:
        return []
    ranked = passages.Matcher(scene.index, source, failure.code).ranked()
    for hit in ranked[:MOST_READ]:
        stored = source.passage(hit.id)
        if any(failure.code in heading for heading in stored["trail"]):
            return passages.under_heading(hit, failure.code)
        if failure.code in stored["text"]:
            return passages.with_sequel(hit)
    return []


def _quoting(failure: Failure, matchers: list[passages.Matcher]) -> list[Hit]:
    """Anywhere in the docs, the passages that hold much of a message in the library's own words."""
    scored = []
    for matcher in [] if failure.is_from_compiler or failure.complaint else matchers:
        for hit in matcher.best_of(matcher.ranked(), LEAST_SHARED):
            least = LEAST_SHARE_OF_A_SYMBOL if hit.card.is_symbol else LEAST_SHARE
            if matcher.share(hit) >= least:
                scored.append((matcher.share(hit), hit))
    scored.sort(key=lambda pair: -pair[0])
    return [hit for _, hit in scored]


def _add_symbols(
    found: Explanation, scene: Scene, library: Library, call: Call | None, quoting: list[Hit]
) -> None:
    """The first of each kind of evidence goes before the second of any."""
    concerned, in_doc = _add_call(found, scene.failure, library, call) if call else ([], [])
    own_ids = {hit.id for hit in library.doc(call.symbol)} if call else set()
    elsewhere = [hit for hit in quoting if hit.id not in own_ids][:MOST_FROM_ELSEWHERE]
    options = _add_options(found, scene, library, call)
    kinds = [concerned, options, in_doc, _add_named(found, library, call), elsewhere]
    if scene.failure.library_frames:
        _add_related(found, library, call)
    for hits in [*kinds, library.on_exception()]:
        found.passages += hits[:1]
    for hits in kinds:
        found.passages += hits[1:]


def _add_call(
    found: Explanation, failure: Failure, library: Library, call: Call
) -> tuple[list[Hit], list[Hit]]:
    """Gives the passages on the parameters concerned, and others of its doc that fit."""
    concerned = library.on_parameters(call)
    in_doc = library.matching(call)[:MOST_FROM_ITS_DOC]
    is_plain = len(failure.library_frames) <= MOST_FRAMES_OF_A_PLAIN_CALL
    if call.symbol.signature and (concerned or in_doc or is_plain):
        found.remarks[f"{call.table.version} {call.symbol.name} called"] = _on_call(library, call)
        found.reason += f", in a call of {call.symbol.name}"
    return concerned, in_doc


def _on_call(library: Library, call: Call) -> str:
    table = call.table
    called = described(call.symbol, [*call.options])
    lines = [f"- In {table.package} {table.version}, the error concerns {called}"]
    for name in library.concerned(call)[:MOST_FROM_ITS_DOC]:
        option = table.get(call.options.get(name, ""))
        if option and not library.doc(option):  # else its passage says more
            lines.append(in_brief(option))
    if variants := _variants(call):
        lines.append(f"Beside it are {listed(variants)}.")
    return "\n  ".join(lines)


def _add_related(found: Explanation, library: Library, call: Call | None) -> None:
    if lines := summarised(library.related(call)):
        opening = f"- These docs of {library.table.package} have words of the error:"
        found.remarks[f"{library.table.version} {lines[0]}"] = "\n  ".join([opening, *lines])


def _add_options(
    found: Explanation, scene: Scene, library: Library, call: Call | None
) -> list[Hit]:
    """Guesses by a word or two are worth making only if this very library has raised the error."""
    frames = scene.failure.library_frames
    if frames and not call and scene.table_for(frames[-1].package) is not library.table:
        return []
    options = library.on_other_options(call)
    if frames:
        options += _add_settings(found, library, scene.text, call) or library.on_settings()
    return options


def _add_settings(found: Explanation, library: Library, code: str, call: Call | None) -> list[Hit]:
    hits = []
    for maker, name in library.makers_with_setting(code):
        if not call or maker is not call.symbol:
            key = f"{library.table.version} {maker.name}({name}) set"
            found.remarks[key] = f"- `{maker.name}()` takes `{name}`."
        hits += passages.on_parameter(library.doc(maker), name)
    return hits


def _variants(call: Call) -> list[str]:
    """A function that refuses a case often has a neighbour for it, under a longer name."""
    holder = call.table.get(call.symbol.name.rpartition(".")[0])
    own = call.symbol.last_name
    members = call.table.members(holder) if holder and len(own) > 4 else {}
    words = set(words_of(own))
    names = [name for name in members if own[1:] in name and words < set(words_of(name))]
    names = [name for name in names if name[0] != "_" and name[0].islower() == own[0].islower()]
    return sorted(names, key=len)[:MOST_VARIANTS]


def _add_named(found: Explanation, library: Library, call: Call | None) -> list[Hit]:
    """Gives the part of each one's doc that bears on the message."""
    hits = []
    for symbol in library.named():
        if not call or (symbol.last_name != call.symbol.last_name and symbol is not call.receiver):
            key = f"{library.table.version} {symbol.name} named"
            found.remarks[key] = f"- The message names {described(symbol, [])}"
            hits += library.matching(Call(library.table, symbol))[:MOST_FROM_ITS_DOC]
    return hits
