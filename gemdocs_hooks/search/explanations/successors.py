"""Searches a library's docs for what has taken over from a name that it no longer has."""

from gemdocs_hooks.code.failures.sighting import LibraryCall
from gemdocs_hooks.code.likeness import MissingName
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.core.symbols import Symbol
from gemdocs_hooks.search.definitions import mentioning
from gemdocs_hooks.search.explanations.explanation import Diagnosis, opened, records_of
from gemdocs_hooks.search.explanations.leads import Lead, in_order
from gemdocs_hooks.search.explanations.library import Library, holder_of, leads_for
from gemdocs_hooks.search.explanations.matcher import Matcher
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.explanations.stale import is_keyword
from gemdocs_hooks.search.rank import Hit

MOST_FOUND = 16
MOST_FROM_GUIDES = 3
LONGEST_VALUE = 60
MOST_WORDS = 30


def add_to(found: Diagnosis, scene: Scene, misuses: list[Misuse], holder: Symbol | None) -> None:
    misuse = misuses[0]
    for source in opened(scene, records_of(scene, misuse.table)):
        if source.record["symbols"]:
            library = Library(source, misuse.table, misuse.name)
            matcher = Matcher(scene.index, source, _words_of_use(scene, misuse))
            leads = _leads(scene, library, matcher, misuses, holder or _holder(misuse))
            found.add_leads(source.label, leads, matcher.fit)
        elif not misuse.is_fix_known:
            found.passages += _telling_of(scene, source, misuse)[:1]


def _leads(
    scene: Scene, library: Library, matcher: Matcher, misuses: list[Misuse], holder: Symbol | None
) -> list[Lead]:
    """Each way to a successor has a weight, by how often it leads there."""
    misuse = misuses[0]
    taken = _parameters(library, misuses)
    kinds = [
        (3.0, [library.in_full(symbol) for each in misuses for symbol in each.instead]),
        (3.0, taken),
        (3.0, matcher.fitting(taken)),
        (3.0, library.named_in(_librarys_words(scene), None)),
        (1.5, library.at_each(matcher.in_symbols()[:MOST_FOUND])),
        (2.0, library.at_each(_telling_of(scene, library.source, misuse)[:MOST_FROM_GUIDES])),
        (1.2, library.at_each(matcher.in_guides()[:MOST_FROM_GUIDES])),
        (1.5, _longer_names(library, holder, misuse)),
        (2.0, library.members(holder, matcher) if holder and not taken else []),
    ]
    kinds += library.onward_from(in_order(kinds), matcher)
    return in_order(kinds)


def _parameters(library: Library, misuses: list[Misuse]) -> list[Lead]:
    """For a keyword, those that the function takes, the likest first."""
    taken = []
    for misuse in filter(is_keyword, misuses):
        for callee in misuse.instead[:1]:
            taken += library.parameters(LibraryCall(library.table, callee))
    wanted = MissingName(_old_name(misuses[0]))
    return sorted(taken, key=lambda lead: -wanted.likeness(lead.last_name))


def _librarys_words(scene: Scene) -> str:
    return "" if scene.failure.complaint else scene.failure.message


def _telling_of(scene: Scene, source: Segments, misuse: Misuse) -> list[Hit]:
    """The passages of guides and release notes that tell what became of the name."""
    name = _old_name(misuse)
    words = f"{name} {misuse.name} removed renamed deprecated instead"
    return mentioning(Matcher(scene.index, source, words).looked_up_in_guides(), [name])


def _longer_names(library: Library, holder: Symbol | None, misuse: Misuse) -> list[Lead]:
    """Beside it or at the package's top, as `ipv4` and `ipv6` are for `ip`."""
    table = library.table
    top = table.get(misuse.name.partition(".")[0])
    old = _old_name(misuse).lower()
    found = {}
    for known in filter(None, [holder, top]):
        for name, full_name in table.members(known).items():
            if name.lower().startswith(old) or name.lower().endswith(old):
                found[full_name] = len(name)
    shortest = sorted(found, key=found.__getitem__)[:MOST_FOUND]
    return leads_for(map(table.get, shortest))


def _old_name(misuse: Misuse) -> str:
    return misuse.name.rstrip("=)").replace("(", ".").replace("/", ".").rpartition(".")[2]


def _words_of_use(scene: Scene, misuse: Misuse) -> str:
    """The name, its synonyms and, for a keyword, the string that it was given."""
    name = _old_name(misuse)
    if name == "default":  # then a guide's example shows how to import it
        return f"import from {misuse.table.package} usage"
    words = [name, *MissingName(name).words_and_synonyms()]
    value = scene.text.partition(f"{name}=")[2][:LONGEST_VALUE]
    if value.startswith(("'", '"')):
        words.append(value[1:].partition(value[0])[0])
    words += _librarys_words(scene).replace(".", " ").split()[:MOST_WORDS]
    return " ".join(words)


def _holder(misuse: Misuse) -> Symbol | None:
    """What lacks the name or, for a keyword, what has the function."""
    table = misuse.table
    if holder := table.resolve(misuse.name.partition("(")[0].rpartition(".")[0]):
        return holder if holder.members or holder.bases else table.get(holder.value_type)
    return holder_of(table, misuse.instead[0]) if misuse.instead else None
