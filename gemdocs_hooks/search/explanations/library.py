"""An installed package's symbols and docs, read as leads."""

from gemdocs_hooks.code.failures.sighting import LibraryCall
from gemdocs_hooks.code.places import current_namesakes, is_out_of_the_way
from gemdocs_hooks.code.signatures import declarations_of
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.parameters import listed_parameters
from gemdocs_hooks.search.explanations.wording import is_compound, names_in

MOST_BASES = 4
MOST_OPTIONS = 80
MOST_NAMESAKES = 4
MOST_PASSAGES = 60
MOST_OF_A_SECTION = 3
MOST_TYPES = 3
_OF_OPTIONS = ("Options", "Opts", "Props", "Config", "Params", "Parameters", "Settings")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gemdocs_hooks.core.segments import StoredPassage
    from gemdocs_hooks.search.explanations.leads import Place


class Library:
    def __init__(self, source: Segments, table: SymbolTable, used_name: str) -> None:
        self.source = source
        self.table = table
        # `kiln/v4` is not for old code in version 4, nor is `kiln.v1` where the project uses it.
        self._place = f"v{table.version.partition('.')[0]}.{used_name}"
        self._passages: dict[int, StoredPassage] = {}
        self._starts: dict[str, Place | None] = {}
        self._parts: dict[str, list[Lead]] = {}

    def start_of(self, name: str) -> "Place | None":
        """The first passage of a symbol's doc."""
        if name not in self._starts:
            places = [place for place in self.source.definitions(name) if place[1].is_symbol]
            self._starts[name] = places[0] if places else None
        return self._starts[name]

    def leads_for(self, symbols: "Iterable[Symbol | None]") -> list[Lead]:
        return [self.lead_for(symbol) for symbol in symbols if symbol and not symbol.deprecation]

    def lead_for(self, symbol: Symbol) -> Lead:
        lead = Lead(symbol.kind, symbol.name, symbol.summary)
        lead.symbol = symbol
        lead.declaration = "" if symbol.kind == "module" else symbol.signature
        lead.place = self.start_of(symbol.name) if symbol.summary else None
        return lead

    def fill(self, lead: Lead) -> None:
        """Reads the text of a symbol's lead, which most leads never need."""
        if lead.is_symbol and lead.place and not lead.details:
            lead.details = self._passage(lead.place[0])["text"]
            paragraph = lead.details
            for ending in ("\n- ", "\n**", "```"):
                paragraph = paragraph.partition(ending)[0]
            paragraph = " ".join(paragraph.split())
            if paragraph.startswith(lead.opening):
                lead.opening = paragraph

    def at(self, places: "Iterable[Place]") -> list[Lead]:
        """What the passages are about, but for what is deprecated or kept for old code."""
        leads = []
        for place in places:
            id, card = place
            if not card.is_symbol:
                leads.append(self._guide(place))
                continue
            symbol = self.table.get(self._passage(id)["trail"][-1])
            if symbol and not card.is_minor and not is_out_of_the_way(symbol.name, self._place):
                leads.append(self.lead_for(symbol))
                leads += self._part_at(symbol, place) if card.place else []
        return leads

    def parts(self, symbol: Symbol) -> list[Lead]:
        """Its current parameters, and then the further passages of its doc."""
        if symbol.name not in self._parts:
            self._parts[symbol.name] = self._all_parts(symbol)
        return self._parts[symbol.name]

    def parameters(self, call: LibraryCall) -> list[Lead]:
        """With the options that an object among its arguments may have."""
        declared = [lead for lead in self.parts(call.symbol) if lead.kind == "parameter"]
        return declared + self._options(call)

    def types_in(self, lead: Lead) -> list[Symbol]:
        """The library's types that a parameter or a property is declared to be."""
        known = self.table.get(lead.symbol.value_type) if lead.symbol and lead.is_symbol else None
        names = [name for name in names_in(lead.declaration.partition(":")[2]) if name[0].isupper()]
        named = [self.named(name) for name in names[:MOST_TYPES] if not known]
        return list(filter(None, [known, *named]))

    def named(self, name: str, beside: Symbol | None = None) -> Symbol | None:
        """What a message or a doc means by a name, which may be a plain word too."""
        last = name.rpartition(".")[2]
        if "." in name and (found := self.table.resolve(name)):
            return found
        holder = self.holder_of(beside) if beside else None
        if holder and (found := self.table.member(holder, last)):
            return found
        return self._best_namesake(name, last)

    def namesakes(self, last_name: str) -> list[Symbol]:
        return current_namesakes(self.table, last_name, self._place)

    def _best_namesake(self, name: str, last: str) -> Symbol | None:
        namesakes = self.namesakes(last)
        namesakes.sort(key=lambda symbol: (not symbol.name.endswith(name), not symbol.summary))
        is_telling = is_compound(last) or len(namesakes) <= MOST_NAMESAKES
        return namesakes[0] if namesakes and is_telling else None

    def holder_of(self, symbol: Symbol) -> Symbol | None:
        return self.table.get(symbol.name.rpartition(".")[0])

    def class_of(self, call: LibraryCall) -> Symbol:
        """Of its result if that is known, and else the class or module that it is in."""
        called = call.symbol
        if called.kind == "class":
            return called
        return self.table.get(called.value_type) or self.holder_of(called) or called

    def members(self, holder: Symbol) -> dict[str, str]:
        """The public ones, its own first. An override with no doc gives way to the inherited."""
        found: dict[str, str] = {}
        for known in self.table.lineage(holder):
            for name, full_name in known.members.items():
                is_public = full_name and name[0] != "_"
                if is_public and (name not in found or self._says_more(full_name, found[name])):
                    found[name] = full_name
        return found

    def _says_more(self, one: str, other: str) -> bool:
        return not self.start_of(other) and bool(self.start_of(one))

    def _passage(self, id: int) -> "StoredPassage":
        if id not in self._passages:
            self._passages[id] = self.source.passage(id)
        return self._passages[id]

    def _from(self, start: "Place | None", most: int) -> "list[Place]":
        """Up to the end of its section, or of its symbol's doc."""
        places = [start] if start else []
        while 0 < len(places) < most:
            card = self.source.card(places[-1][0] + 1)
            if not card or not card.place:
                break
            places.append((places[-1][0] + 1, card))
        return places

    def _guide(self, place: "Place") -> Lead:
        page = self.source.page(place[1].page)["path"].rpartition("/")[2]
        heading = self._passage(place[0])["trail"][-1]
        texts = [self._passage(id)["text"] for id, _ in self._from(place, MOST_OF_A_SECTION)]
        lead = Lead("guide", f"{page} › {heading}", "", "\n\n".join(texts))
        lead.place = place
        return lead

    def _part_at(self, symbol: Symbol, place: "Place") -> list[Lead]:
        """Without the heading above it, an item is a parameter only if one is declared so."""
        for lead in self._parts_in(symbol, [place]):
            if lead.kind == "passage" or lead.name in names_in(symbol.signature):
                return [lead]
        return []

    def _all_parts(self, symbol: Symbol) -> list[Lead]:
        parameters = {}
        for name, declaration in declarations_of(symbol).items():
            parameters[name] = _parameter(symbol, name, declaration, "")
        passages = []
        for owner in self.table.lineage(symbol)[:MOST_BASES]:
            places = self._from(self.start_of(owner.name), MOST_PASSAGES)
            for lead in self._parts_in(symbol, places):
                known = parameters.get(lead.name)
                if lead.kind == "passage":
                    passages += [lead] if owner is symbol else []
                elif not known.opening if known else _may_take_more(symbol):
                    lead.declaration = known.declaration if known else lead.name
                    parameters[lead.name] = lead
        return _current(symbol, parameters) + passages

    def _parts_in(self, symbol: Symbol, places: "list[Place]") -> list[Lead]:
        texts = [self._passage(id)["text"] for id, _ in places]
        listed = listed_parameters(texts)
        leads = []
        for name, (number, doc) in listed.items():
            leads.append(_parameter(symbol, name, name, doc))
            leads[-1].place = places[number]
        with_parameters = {number for number, _ in listed.values()}
        for number, place in enumerate(places):
            if place[1].place and number not in with_parameters:
                leads.append(Lead("passage", symbol.name, "", texts[number]))
                leads[-1].symbol = symbol
                leads[-1].place = place
        return leads

    def _options(self, call: LibraryCall) -> list[Lead]:
        """Where the project's code has not shown them, the names of the signature's types tell."""
        names = list(call.options.values())
        signature = "" if names else call.symbol.signature
        for name in names_in(signature.partition("\n")[0].partition("(")[2]):
            if name.endswith(_OF_OPTIONS):
                types = [s for s in self.table.namesakes(name) if s.kind == "type"]
                names += self.members(types[0]).values() if types else ()
        options = filter(None, map(self.table.get, names[:MOST_OPTIONS]))
        return self.leads_for(map(self._documented, options))

    def _documented(self, option: Symbol) -> Symbol:
        """A type may narrow an option that another one documents."""
        twins = [] if option.summary else self.table.namesakes(option.last_name)
        if len(twins) <= MOST_NAMESAKES:
            return next((t for t in twins if t.summary and t.kind == option.kind), option)
        return option


def _parameter(function: Symbol, name: str, declaration: str, doc: str) -> Lead:
    lead = Lead("parameter", name, doc, doc)
    lead.symbol = function
    lead.declaration = declaration
    return lead


def _may_take_more(function: Symbol) -> bool:
    """One that passes keywords on may tell in its doc which. A class's doc lists more than that."""
    return function.parameters is None or (not function.parameters and function.kind != "class")


def _current(function: Symbol, parameters: dict[str, Lead]) -> list[Lead]:
    gone = function.deprecated_parameters | function.removed_parameters
    return [lead for name, lead in parameters.items() if name not in gone and name[0] != "_"]
