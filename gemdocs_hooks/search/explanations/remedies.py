"""Searches a library's docs for what would have prevented an error that it raised."""

from gemdocs_hooks.code.failures.sighting import LibraryCall, Sighting
from gemdocs_hooks.core.symbols import words_of
from gemdocs_hooks.search.explanations import parameters, passages, suspects, throwing
from gemdocs_hooks.search.explanations.leads import Lead, in_order
from gemdocs_hooks.search.explanations.library import Library, holder_of, leads_for
from gemdocs_hooks.search.explanations.matcher import Matcher
from gemdocs_hooks.search.explanations.scene import Scene

MOST_FOUND = 20
MOST_FROM_GUIDES = 4
MOST_SECTIONS = 2
MOST_TESTED = 12
MOST_OTHER_CALLS = 6
MOST_VARIANTS = 12
_LANGUAGES_OWN = ("Error", "TypeError", "RangeError", "SyntaxError", "ValueError", "Warning")


class Remedies:
    def __init__(self, scene: Scene, library: Library, matcher: Matcher, seen: Sighting) -> None:
        self._scene = scene
        self._failure = scene.failure
        self._library = library
        self._table = library.table
        self._matcher = matcher
        self._seen = seen
        self._call = seen.call
        self._called = seen.call.symbol if seen.call else None
        self._taken = library.parameters(seen.call) if seen.call else []

    def leads(self) -> list[Lead]:
        """Each way from an error to its remedy has a weight, by how often it leads there."""
        library = self._library
        others = self._other_calls()
        settings = self._taken + [lead for call in others for lead in library.parameters(call)]
        guards = throwing.guards(self._scene)
        tested = throwing.tested(guards)
        kinds = [
            (10.0, [library.in_full(self._called)] if self._called else []),
            (3.0, self._concerned(settings, tested)),
            (3.0, self._named()),
            (2.0, self._named_as_tested(tested)),
            (2.0, self._matcher.fitting(settings)),
            (1.5, [lead for lead in settings if parameters.is_switch(lead.last_name)]),
            (1.0, self._taken),
            (1.5, [library.in_full(call.symbol) for call in others]),
            (2.0, self._headed()),
            (1.5, self._members()),
            (1.0, self._variants()),
            (2.0, self._entered()),
            (1.0, self._exception()),
            (2.0, throwing.quoted(guards)),
        ]
        if not self._failure.is_from_compiler:  # its words are not the library's
            kinds += self._by_words()
        kinds += library.onward_from(in_order(kinds), self._matcher)
        return in_order(kinds)

    def is_library_spoken_of(self) -> bool:
        """Whether the message itself names the function, a parameter, or one of our types."""
        message = self._failure.message
        said = parameters.said_in(self._failure)
        for lead in self._taken:
            if lead.last_name in said and parameters.is_written_as_code(lead.last_name, message):
                return True
        if self._called and self._called.last_name in parameters.names_in(message):
            return True
        return bool((self._call and self._call.faulty_option) or self._exception() or self._named())

    def _other_calls(self) -> list[LibraryCall]:
        """The remedy is often given where an object is made, far from the call that fails."""
        calls = {}
        if self._call and self._call.receiver:
            calls[self._call.receiver.name] = LibraryCall(self._table, self._call.receiver)
        for call in self._seen.calls:
            if call.table is self._table and call.symbol is not self._called:
                calls[call.symbol.name] = call
        return list(calls.values())[:MOST_OTHER_CALLS]

    def _concerned(self, settings: list[Lead], tested: list[str]) -> list[Lead]:
        """The parameters that the message names, or that the library tested."""
        by_name: dict[str, Lead] = {}
        for lead in settings:
            by_name.setdefault(lead.last_name, lead)
        names = parameters.concerned([*by_name], self._failure, tested)
        if self._call and self._call.faulty_option in by_name:
            names.insert(0, self._call.faulty_option)
        return [by_name[name] for name in names]

    def _named(self) -> list[Lead]:
        return self._library.named_in(self._failure.message, self._called)

    def _named_as_tested(self, tested: list[str]) -> list[Lead]:
        names = filter(parameters.is_compound, tested[:MOST_TESTED])
        return leads_for([self._library.named(name, self._called) for name in names])

    def _by_words(self) -> list[tuple[float, list[Lead]]]:
        """The docs that have the error's code or its words."""
        library = self._library
        code = self._failure.code
        cited = passages.on_code(self._scene.index, library.source, code) if code else []
        current = [hit for hit in self._matcher.in_guides() if not hit.card.is_minor]
        return [
            (4.0, library.at_each(cited)),
            (3.0, library.at_each(self._matcher.in_symbols()[:MOST_FOUND])),
            (1.0, library.at_each(current[:MOST_FROM_GUIDES])),
        ]

    def _headed(self) -> list[Lead]:
        """Many a package documents its functions in a guide, each under its name."""
        source = self._library.source
        if not self._called or not source.record["pages"]:
            return []
        by_name = Matcher(self._scene.index, source, self._called.last_name)
        hits = list(filter(by_name.heads, by_name.looked_up_in_guides()))
        hits.sort(key=self._matcher.shared, reverse=True)
        return self._library.at_each(hits[:MOST_SECTIONS])

    def _members(self) -> list[Lead]:
        """A method may build the object in another way, or do what the code tried with it."""
        if self._called and self._called.kind == "class":
            return self._library.members(self._called, self._matcher)
        return []

    def _variants(self) -> list[Lead]:
        """A function that refuses a case often has a neighbour for it, under a like name."""
        if not self._called:
            return []
        holder = holder_of(self._table, self._called)
        members = self._table.members(holder) if holder else {}
        own = self._called.last_name
        words = set(words_of(own))
        shares = {}
        for name, full_name in members.items():
            if name[0] != "_" and any(map(name.lower().count, words)):
                theirs = set(words_of(name))
                shares[full_name] = len(words & theirs) / len(words | theirs) + (own in name)
        shares.pop(self._called.name, None)
        names = sorted(filter(shares.get, shares), key=shares.__getitem__, reverse=True)
        return leads_for(map(self._table.get, names[:MOST_VARIANTS]))

    def _entered(self) -> list[Lead]:
        """The documented functions that the traceback passes through, the last first."""
        symbols = suspects.entered(self._scene, self._table)[::-1]
        leads = [self._library.in_full(s) for s in symbols if s.summary and s is not self._called]
        return leads if self._called else throwing.undocumented(self._scene) + leads

    def _exception(self) -> list[Lead]:
        kind = self._failure.kind
        namesakes = [] if kind in _LANGUAGES_OWN else self._table.namesakes(kind.rpartition(".")[2])
        return [self._library.in_full(symbol) for symbol in namesakes if symbol.summary][:1]
