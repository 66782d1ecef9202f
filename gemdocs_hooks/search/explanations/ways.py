"""The ways from a failure to the places in a library's docs that may hold its remedy."""

from math import log

from gemdocs_hooks.code.failures.sighting import LibraryCall
from gemdocs_hooks.core.symbols import Symbol, words_of
from gemdocs_hooks.search.explanations import passages, suspects, throwing, wording
from gemdocs_hooks.search.explanations.digest import MOST_LINES
from gemdocs_hooks.search.explanations.inquiry import Inquiry
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.library import Library
from gemdocs_hooks.search.explanations.matcher import Matcher
from gemdocs_hooks.search.explanations.weighing import Scales

MOST_FOUND = 18
MOST_FROM_GUIDES = 4
MOST_NAMED = 12
MOST_VARIANTS = 14
MOST_MEMBERS = 30
MOST_NEARBY = 20
MOST_AT_THE_TOP = 14
MOST_ENTERED = 1
AMPLE_PARTS = 6
WEIGHED_FOR_EACH = 5
MOST_FOLLOWED = 3
SHORTEST_PLAIN_NAME = 5
POPULARITY = 0.1
_FIRST = {"called", "on the error"}
_LANGUAGES_OWN = ("Error", "TypeError", "RangeError", "SyntaxError", "ValueError", "Warning")


class Ways:
    def __init__(self, inquiry: Inquiry, library: Library, matcher: Matcher) -> None:
        self._inquiry = inquiry
        self._scene = inquiry.scene
        self._called = inquiry.called
        self._library = library
        self._table = library.table
        self._matcher = matcher
        self._thrower = throwing.Thrower(inquiry.scene)
        self._scales = Scales(inquiry, matcher, self._thrower)
        self._add = self._scales.add

    def leads(self) -> list[Lead]:
        """The function that was called and a section on the very error, then the likeliest."""
        self._from_the_calls()
        self._from_the_error()
        self._from_the_words()
        if self._inquiry.missing:
            self._from_the_missing_name()
        else:
            self._from_the_top()
        for lead in self._scales.in_order()[:MOST_FOLLOWED]:
            self._onward_from(lead)
        leads = sorted(self._scales.in_order(), key=lambda lead: _FIRST.isdisjoint(lead.signs))
        for lead in leads[:MOST_LINES]:
            self._library.fill(lead)
        return leads

    def _from_the_calls(self) -> None:
        library = self._library
        others = self._inquiry.other_calls(self._table)
        self._add("called elsewhere", library.leads_for([call.symbol for call in others]))
        self._add("taken elsewhere", [lead for call in others for lead in library.parameters(call)])
        if call := self._inquiry.call:
            self._add("called", [library.lead_for(call.symbol)])
            self._add("taken", library.parameters(call))
            self._add("in its doc", [p for p in library.parts(call.symbol) if p.kind == "passage"])
            self._around(call)
        elif others and not self._inquiry.holder:  # then an object that it gave may be at fault
            self._add("neighbour", self._members(library.class_of(others[0]), MOST_NEARBY))

    def _around(self, call: LibraryCall) -> None:
        """A function that refuses a case often has a neighbour for it."""
        library = self._library
        called = call.symbol
        holder = call.receiver or library.holder_of(called)
        self._add("variant", self._named_alike(holder, called.last_name))
        self._add("member", self._members(called, MOST_MEMBERS))
        self._add("said", self._said_of(called) + self._said_of(holder))
        if holder and holder.kind != "module":
            self._add("neighbour", self._members(holder, MOST_NEARBY))
        result = self._table.get(called.value_type)
        if result and self._inquiry.is_result_misused:
            self._add("member", self._members(result, MOST_NEARBY))
        if sum(bool(part.details) for part in library.parts(called)) < AMPLE_PARTS:
            sections = passages.headed(self._scene.index, library.source, called.last_name)
            self._add("its section", library.at(sections[:MOST_FROM_GUIDES]))

    def _from_the_error(self) -> None:
        library = self._library
        failure = self._scene.failure
        self._add("named", self._named(wording.code_in_message(failure.message), self._called))
        self._add("tested", self._named(self._thrower.compound_names(), self._called))
        self._add("its code", self._thrower.quoted())
        if failure.kind not in _LANGUAGES_OWN:
            classes = self._table.namesakes(failure.kind.rpartition(".")[2])
            self._add("exception", library.leads_for([s for s in classes if s.summary][:1]))
        entered = [s for s in suspects.entered(self._scene, self._table) if s is not self._called]
        self._add("entered", library.leads_for(entered[::-1]))
        for symbol in entered[:MOST_ENTERED]:
            self._add("taken further in", library.parameters(LibraryCall(self._table, symbol)))
        if not self._called:
            from gemdocs_hooks.search.explanations import unindexed

            self._add("not indexed", unindexed.leads(self._scene))
        if failure.language == "typescript" and failure.library_frames:
            from gemdocs_hooks.search.explanations import readmes

            self._add("on the error", readmes.on_the_error(self._scene))

    def _from_the_words(self) -> None:
        library = self._library
        found = self._matcher.found()
        in_symbols = [place for place in found if place[1].is_symbol]
        in_guides = [place for place in found if not place[1].is_symbol]
        self._add("found", library.at(in_symbols[:MOST_FOUND] + in_guides[:MOST_FROM_GUIDES]))
        self._add("cited", library.at(passages.cited(self._scene, library.source)))

    def _from_the_missing_name(self) -> None:
        library = self._library
        inquiry = self._inquiry
        told = passages.telling_of(self._scene.index, library.source, inquiry.missing)
        self._add("told", library.at(told[:MOST_FROM_GUIDES]))
        self._add("advised", library.leads_for(inquiry.advised))
        self._add("namesake", library.leads_for(library.namesakes(inquiry.missing)[:MOST_NAMED]))
        if inquiry.holder:
            self._add("holder", library.leads_for([inquiry.holder]))
            self._add("member", self._members(inquiry.holder, MOST_MEMBERS))
            self._add("variant", self._named_alike(inquiry.holder, inquiry.missing))
        top = self._table.get(library.source.record["import_names"][0])
        if top and not (inquiry.holder and inquiry.holder.name == top.name):
            self._add("variant at the top", self._named_alike(top, inquiry.missing))

    def _from_the_top(self) -> None:
        """The remedy may be another of the package's main functions."""
        top = self._table.get(self._library.source.record["import_names"][0])
        if top:
            self._add("at the top", self._members(top, MOST_AT_THE_TOP))

    def _onward_from(self, lead: Lead) -> None:
        """To what its doc points to, and to what is inside it."""
        library = self._library
        library.fill(lead)
        self._add("pointed to", [other for other in self._mentioned(lead) if other.key != lead.key])
        symbol = lead.symbol
        if lead.kind in ("parameter", "property", "variable"):
            for declared in library.types_in(lead):
                self._add("its type", library.leads_for([declared]))
                self._add("of its type", self._members(declared, MOST_NEARBY))
        elif symbol and lead.is_symbol and symbol is not self._called:
            taken = library.parameters(LibraryCall(self._table, symbol))
            self._add("taken by a lead", taken[:MOST_NAMED])

    def _mentioned(self, lead: Lead) -> list[Lead]:
        """What its doc sets off as code, as a "see also" does. A short word is mostly a value."""
        names = wording.code_in_doc(f"{lead.opening} {lead.details}")
        parts = self._library.parts(lead.symbol) if lead.symbol and names else []
        taken = {part.name: part for part in parts if part.kind == "parameter"}
        found = []
        for name in names[:MOST_NAMED]:
            if name in taken:
                found.append(taken[name])
            elif len(name) >= SHORTEST_PLAIN_NAME or not name.islower():
                found += self._named([name], lead.symbol)
        return found

    def _said_of(self, holder: Symbol | None) -> list[Lead]:
        """Its members that the message has, also as plain words."""
        members = self._table.members(holder) if holder else {}
        names = [members[name] for name in wording.said_in(self._scene.failure) if name in members]
        return self._library.leads_for(map(self._table.get, names))

    def _named(self, names: list[str], beside: Symbol | None) -> list[Lead]:
        library = self._library
        return library.leads_for([library.named(name, beside) for name in names[:MOST_NAMED]])

    def _members(self, holder: Symbol, most: int) -> list[Lead]:
        """The likeliest first: by their docs, and by how often the other docs name them."""
        appeals = {}
        for name in list(self._library.members(holder).values())[: WEIGHED_FOR_EACH * most]:
            appeals[name] = 0.0
            if start := self._library.start_of(name):
                id, card = start
                appeals[name] = self._matcher.meaning(card) + self._matcher.keywords(id)
                appeals[name] += POPULARITY * log(1 + card.popularity)
        best = sorted(appeals, key=appeals.__getitem__, reverse=True)
        return self._library.leads_for(map(self._table.get, best[:most]))

    def _named_alike(self, holder: Symbol | None, own: str) -> list[Lead]:
        """As `executemany` is to `execute`, and `ipv4` to `ip`."""
        words = set(words_of(own))
        shares = {}
        for name, full_name in self._library.members(holder).items() if holder else ():
            lowered = name.lower()
            if name != own and any(map(lowered.count, words)):
                theirs = set(words_of(name))
                holds_it = lowered.startswith(own.lower()) or lowered.endswith(own.lower())
                shares[full_name] = len(words & theirs) / len(words | theirs) + holds_it
        names = sorted(filter(shares.get, shares), key=shares.__getitem__, reverse=True)
        return self._library.leads_for(map(self._table.get, names[:MOST_VARIANTS]))
