"""Explains a name that the installed version lacks or deprecates, as after a write."""

from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.code.suggestions import is_kept_for_old_code
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.core.symbols import Symbol, words_of
from gemdocs_hooks.search.code_check import remark
from gemdocs_hooks.search.definitions import mentioning
from gemdocs_hooks.search.explanations import passages
from gemdocs_hooks.search.explanations.explanation import Explanation, opened, records_of
from gemdocs_hooks.search.explanations.library import Library, described, listed, summarised
from gemdocs_hooks.search.explanations.parameters import names_in, parameters_of
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.rank import Hit

MOST_PARAMETERS = 3
MOST_LOOKED_UP = 2
MOST_RELATED = 8
MOST_STRANGERS = 3
LEAST_SHARED = 2.0
LEAST_SHARED_BY_A_STRANGER = 4.5
LONGEST_VALUE = 60


def explain(scene: Scene, misuses: list[Misuse]) -> Explanation:
    first = misuses[0]
    found = Explanation(f"about a name that {first.table.package} lacks or deprecates")
    for misuse in misuses:
        found.remarks[_key(misuse)] = _located(scene, misuse)
    sources = opened(scene, records_of(scene, first.table))
    if sources and sources[0].record["symbols"]:
        for misuse in misuses[:MOST_LOOKED_UP]:
            if misuse.table is first.table:
                _add_from_symbols(found, scene, misuse, sources[0])
    if not first.is_fix_known:
        for source in sources:
            found.passages += _in_guides(scene, source, first)
    return found


def _in_guides(scene: Scene, source: Segments, misuse: Misuse) -> list[Hit]:
    """Where they tell what became of the name, and where a heading has its word."""
    name = _old_name(misuse)
    words = f"{name} {misuse.name} removed renamed deprecated instead"
    ranked = passages.Matcher(scene.index, source, words).ranked()
    told = mentioning([hit for hit in ranked if not hit.card.is_symbol], [name])
    by_word = passages.Matcher(scene.index, source, name)
    headed = [hit for hit in by_word.ranked() if by_word.heads(hit) and not hit.card.is_symbol]
    return told[:1] + headed[:1]


def _key(misuse: Misuse) -> str:
    """That of a write's remark, so that the model does not hear the same a second time."""
    return f"{misuse.table.version} {misuse.name}"


def _located(scene: Scene, misuse: Misuse) -> str:
    said = remark(misuse).partition(": ")[2]
    return f"- {scene.place}:{misuse.line}: {said}" if scene.place and misuse.line else f"- {said}"


def _old_name(misuse: Misuse) -> str:
    return misuse.name.rstrip("=)").replace("(", ".").replace("/", ".").rpartition(".")[2]


def _add_from_symbols(found: Explanation, scene: Scene, misuse: Misuse, source: Segments) -> None:
    """The run has cost the model a turn, so it gets more to choose from than after a write."""
    matcher = passages.Matcher(scene.index, source, _words_of_use(scene, misuse))
    if _is_keyword(misuse) and misuse.instead:
        found.passages += _on_other_parameters(misuse, matcher)
    lines = []
    if not misuse.instead:
        named = Library(scene, misuse.table, matcher).named()
        lines += [described(symbol, []) for symbol in named]
    if not misuse.is_fix_known:
        found.passages += _on_moved_option(misuse, source)
        lines += _other_names(misuse, matcher)
    found.remarks[_key(misuse)] += "".join([f"\n  {line}" for line in lines])


def _other_names(misuse: Misuse, matcher: passages.Matcher) -> list[str]:
    lines = []
    if _is_keyword(misuse) and misuse.instead and not misuse.instead[0].parameters:
        lines += described(misuse.instead[0], []).split("\n  ")[1:]
    related = _related(misuse, matcher)
    if related:
        lines.append(f"Related: {listed(related)}.")
    elif not misuse.instead and (members := _callable_members(misuse)):
        lines.append(f"It has {listed(members)}.")
    return lines + summarised(_strangers(misuse, matcher, related))


def _strangers(misuse: Misuse, matcher: passages.Matcher, known: list[str]) -> list[Symbol]:
    """Anywhere in the package, what is documented with the old name's words, if those are rare."""
    symbols = passages.related(matcher, misuse.table, LEAST_SHARED_BY_A_STRANGER)
    unsaid = [s for s in symbols if s.name not in known and _is_unsaid(s.name, misuse)]
    return unsaid[:MOST_STRANGERS]


def _words_of_use(scene: Scene, misuse: Misuse) -> str:
    """The name and, for a keyword, the string that it was given."""
    name = _old_name(misuse)
    value = scene.text.partition(f"{name}=")[2][:LONGEST_VALUE]
    if value.startswith(("'", '"')):
        return f"{name} {value[1:].partition(value[0])[0]}"
    return name


def _on_other_parameters(misuse: Misuse, matcher: passages.Matcher) -> list[Hit]:
    """The likest by name, and those whose docs have the old keyword's words or its value."""
    owners = misuse.table.lineage(misuse.instead[0])
    doc = [hit for owner in owners for hit in passages.doc_of(matcher.source, owner.name)]
    found = []
    for name in names_in(misuse.cause.partition(" It takes ")[2])[:1]:
        if misuse.is_fix_known or name in words_of(_old_name(misuse)):
            found += passages.on_parameter(doc, name)
    on_parameters = [hit for hit in doc if passages.text_of(hit).startswith("- `")]
    found += matcher.best_of(on_parameters, LEAST_SHARED)
    return list({hit.id: hit for hit in found}.values())[:MOST_PARAMETERS]


def _on_moved_option(misuse: Misuse, source: Segments) -> list[Hit]:
    namesakes = misuse.table.namesakes(_old_name(misuse))
    if len(namesakes) == 1 and namesakes[0].kind == "property":
        return passages.doc_of(source, namesakes[0].name)[:1]
    return []


def _related(misuse: Misuse, matcher: passages.Matcher) -> list[str]:
    """What the advice has not named: by the docs' words, by its parameters, or by its name."""
    found = _documented_alike(misuse, matcher)
    top = misuse.table.get(misuse.name.partition(".")[0])
    for last_name, name in top.members.items() if top else ():
        if last_name.startswith(_old_name(misuse)):
            found.append(name)
    return [name for name in dict.fromkeys(found) if _is_unsaid(name, misuse)][:MOST_RELATED]


def _documented_alike(misuse: Misuse, matcher: passages.Matcher) -> list[str]:
    table = misuse.table
    holder = table.resolve(_holder_name(misuse))
    beside = set(table.members(holder).values()) if holder else set()
    found = []
    for hit in matcher.ranked():
        symbol = passages.symbol_of(hit, table)
        if symbol and _may_stand_in(symbol, misuse, symbol.name in beside):
            found.append(symbol.name)
    return found


def _may_stand_in(symbol: Symbol, misuse: Misuse, is_beside: bool) -> bool:
    name = _old_name(misuse)
    words = set(words_of(name))
    if is_kept_for_old_code(symbol):
        return False
    if _is_keyword(misuse):
        is_named_alike = len(words.intersection(words_of(symbol.last_name))) > 1
        return is_named_alike or (is_beside and name in parameters_of(symbol))
    return is_beside and words <= set(names_in(symbol.summary.lower()))


def _is_unsaid(name: str, misuse: Misuse) -> bool:
    return bool(name) and name.rpartition(".")[2] not in names_in(misuse.cause)


def _is_keyword(misuse: Misuse) -> bool:
    return misuse.name.endswith("=)")


def _holder_name(misuse: Misuse) -> str:
    return misuse.name.partition("(")[0].rpartition(".")[0]


def _callable_members(misuse: Misuse) -> list[str]:
    holder = misuse.table.resolve(_holder_name(misuse))
    members = misuse.table.members(holder) if holder else {}
    return [name for name in members if name[0].islower()]
