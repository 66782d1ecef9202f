"""An installed package's symbols and docs, read as leads for one failure."""

from gemdocs_hooks.code.failures.sighting import LibraryCall
from gemdocs_hooks.code.places import is_out_of_the_way
from gemdocs_hooks.code.signatures import declarations_of
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.parameters import (
    is_compound,
    is_switch,
    is_written_as_code,
    names_in,
)
from gemdocs_hooks.search.symbol_docs import doc_passages

MOST_BASES = 4
MOST_OPTIONS = 80
MOST_MEMBERS = 250
MOST_MEMBERS_LISTED = 60
MOST_NAMESAKES = 4
MOST_MENTIONS = 8
MOST_OF_A_SECTION = 4
MOST_WORDS = 80
MOST_FOLLOWED = 4
MOST_PARAMETERS_FOLLOWED = 4
SHORTEST_PLAIN_NAME = 5
_OF_OPTIONS = ("Options", "Opts", "Props", "Config", "Params", "Parameters", "Settings")
_BEFORE_A_PARAMETER = "\n- `"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gemdocs_hooks.search.explanations.matcher import Matcher
    from gemdocs_hooks.search.rank import Hit


class Library:
    def __init__(self, source: Segments, table: SymbolTable, used_name: str) -> None:
        self.source = source
        self.table = table
        # `kiln/v4` is not for old code in version 4, nor is `kiln.v1` where the project uses it.
        self._place = f"v{table.version.partition('.')[0]}.{used_name}"
        self._docs: dict[str, str] = {}
        self._declarations: dict[str, dict[str, str]] = {}
        self._parameters: dict[str, list[Lead]] = {}

    def doc(self, symbol: Symbol) -> str:
        if symbol.name not in self._docs:
            ids = doc_passages(self.source, symbol.name)
            self._docs[symbol.name] = "\n\n".join([self.source.passage(id)["text"] for id in ids])
        return self._docs[symbol.name]

    def in_full(self, symbol: Symbol) -> Lead:
        lead = lead_for(symbol)
        lead.details = self.doc(symbol)
        paragraph = lead.details
        for ending in ("\n- ", "\n**", "```"):
            paragraph = paragraph.partition(ending)[0]
        paragraph = " ".join(paragraph.split())
        if symbol.summary and paragraph.startswith(symbol.summary):
            lead.opening = paragraph
        return lead

    def at(self, hit: "Hit") -> Lead | None:
        """What a passage is about. None for what is deprecated or kept for old code."""
        stored = self.source.passage(hit.id)
        text = stored["text"]
        if not hit.card.is_symbol:
            page = self.source.page(hit.card.page)["path"]
            return Lead(f"{page} › {stored['trail'][-1]}", "", self._section_from(hit))
        symbol = self.table.get(stored["trail"][-1])
        if not symbol or hit.card.is_minor or is_out_of_the_way(symbol.name, self._place):
            return None
        documented = _parameter_docs(text) if text.startswith("- `") else {}
        for name, said in list(documented.items())[:1]:
            declarations = self._declarations_of(symbol)
            if name in declarations:
                return _parameter(symbol, declarations[name], name, said)
        lead = lead_for(symbol)
        lead.details = text
        return lead

    def _section_from(self, hit: "Hit") -> str:
        texts = [self.source.passage(hit.id)["text"]]
        for id in range(hit.id + 1, hit.id + MOST_OF_A_SECTION):
            card = self.source.card(id)
            if not card or not card.place:
                break
            texts.append(self.source.passage(id)["text"])
        return "\n\n".join(texts)

    def at_each(self, hits: "list[Hit]") -> list[Lead]:
        return list(filter(None, map(self.at, hits)))

    def parameters(self, call: LibraryCall) -> list[Lead]:
        """The current ones, with the options that an object among its arguments may have."""
        if call.symbol.name not in self._parameters:
            self._parameters[call.symbol.name] = self._declared(call.symbol) + self._options(call)
        return self._parameters[call.symbol.name]

    def _declarations_of(self, symbol: Symbol) -> dict[str, str]:
        if symbol.name not in self._declarations:
            self._declarations[symbol.name] = declarations_of(symbol)
        return self._declarations[symbol.name]

    def _declared(self, symbol: Symbol) -> list[Lead]:
        docs: dict[str, str] = {}
        for owner in reversed(self.table.lineage(symbol)[:MOST_BASES]):
            docs |= _parameter_docs(self.doc(owner))
        declarations = dict(self._declarations_of(symbol))
        if symbol.parameters is None:  # it passes keywords on, and its doc may tell which
            declarations |= {name: name for name in docs if name not in declarations}
        found = []
        for name, declaration in declarations.items():
            if name not in symbol.deprecated_parameters and name[0] != "_":
                found.append(_parameter(symbol, declaration, name, docs.get(name, "")))
        return found

    def _options(self, call: LibraryCall) -> list[Lead]:
        """Where the project's code has not shown them, the names of the signature's types tell."""
        names = list(call.options.values())
        signature = "" if names else call.symbol.signature
        for name in names_in(signature.partition("\n")[0]):
            if name.endswith(_OF_OPTIONS):
                types = [s for s in self.table.namesakes(name) if s.kind == "type"]
                names += self.table.members(types[0]).values() if types else ()
        options = filter(None, map(self.table.get, names[:MOST_OPTIONS]))
        return leads_for(map(self._documented, options))

    def _documented(self, option: Symbol) -> Symbol:
        """A type may narrow an option that another one documents."""
        twins = [] if option.summary else self.table.namesakes(option.last_name)
        if len(twins) <= MOST_NAMESAKES:
            return next((t for t in twins if t.summary and t.kind == option.kind), option)
        return option

    def named(self, name: str, beside: Symbol | None = None) -> Symbol | None:
        """What a message or a doc means by a name, which may be a plain word too."""
        last = name.rpartition(".")[2]
        if found := self.table.resolve(name):
            return found
        holder = holder_of(self.table, beside) if beside else None
        if holder and (found := self.table.member(holder, last)):
            return found
        namesakes = self.table.namesakes(last)
        namesakes = [s for s in namesakes if not is_out_of_the_way(s.name, self._place)]
        namesakes.sort(key=lambda symbol: (not symbol.name.endswith(name), not symbol.summary))
        is_telling = is_compound(last) or len(namesakes) <= MOST_NAMESAKES
        return namesakes[0] if namesakes and is_telling else None

    def named_in(self, message: str, beside: Symbol | None) -> list[Lead]:
        """What a message spells as code."""
        symbols = []
        for word in message.replace("(", "( ").replace("<", " <").split()[:MOST_WORDS]:
            name = word.strip("`'\".,;:()[]<>?")
            is_code = "." in name or word[0] == "<" or is_written_as_code(name, word)
            if is_code and name.replace(".", "_").isidentifier():
                symbols.append(self.named(name, beside))
        return [self.in_full(symbol) for symbol in symbols if symbol and not symbol.deprecation]

    def members(self, holder: Symbol, matcher: "Matcher") -> list[Lead]:
        """The likeliest first, and types last."""
        names: dict[str, str] = {}
        for known in self.table.lineage(holder):
            names |= {name: full for name, full in known.members.items() if name not in names}
        public = [full for name, full in names.items() if name[0] != "_"]
        mentions = {}
        for name in public[:MOST_MEMBERS]:
            cards = [card for _, card in self.source.definitions(name)]
            mentions[name] = matcher.appeal(cards[0]) if cards else -1.0
        best = sorted(mentions, key=mentions.__getitem__, reverse=True)
        leads = leads_for(map(self.table.get, best[:MOST_MEMBERS_LISTED]))
        return sorted(leads, key=lambda lead: bool(lead.symbol and lead.symbol.kind == "type"))

    def onward_from(self, leads: list[Lead], matcher: "Matcher") -> list[tuple[float, list[Lead]]]:
        """From the first few, to what their docs point to and to their own parameters."""
        kinds = []
        for lead in leads[:MOST_FOLLOWED]:
            function = lead.symbol or lead.owner
            taken = self.parameters(LibraryCall(self.table, function)) if function else []
            kinds.append((1.0, self._mentioned_in(lead, taken)))
            if lead.symbol:
                switches = [one for one in taken if is_switch(one.last_name)]
                likely = matcher.fitting(taken) + switches + taken
                kinds.append((1.0, likely[:MOST_PARAMETERS_FOLLOWED]))
        return kinds

    def _mentioned_in(self, lead: Lead, taken: list[Lead]) -> list[Lead]:
        """What its doc sets off as code, as a "see also" does."""
        by_name = {one.name: one for one in taken}
        found = []
        for name in _set_off_in(f"{lead.opening} {lead.details}"):
            if name in by_name:
                found += [by_name[name]] if lead.owner else []
            elif len(name) >= SHORTEST_PLAIN_NAME or not name.islower():  # else mostly a value
                found += leads_for([self.named(name, lead.symbol or lead.owner)])
        return [other for other in found if other.key != lead.key][:MOST_MENTIONS]


def lead_for(symbol: Symbol) -> Lead:
    lead = Lead(symbol.name, symbol.summary)
    lead.symbol = symbol
    lead.declaration = "" if symbol.kind == "module" else symbol.signature
    return lead


def leads_for(symbols: "Iterable[Symbol | None]") -> list[Lead]:
    return [lead_for(symbol) for symbol in symbols if symbol and not symbol.deprecation]


def holder_of(table: SymbolTable, symbol: Symbol) -> Symbol | None:
    return table.get(symbol.name.rpartition(".")[0])


def _set_off_in(doc: str) -> list[str]:
    """The names that its prose sets off as code."""
    prose = " ".join(doc.split("```")[::2])
    starts = [code.partition("(")[0].partition("=")[0] for code in prose.split("`")[1::2]]
    names = dict.fromkeys([start.strip("~.@ ") for start in starts])
    return [name for name in names if name.replace(".", "_").isidentifier()][: 3 * MOST_MENTIONS]


def _parameter(owner: Symbol, declaration: str, name: str, doc: str) -> Lead:
    lead = Lead(name, doc, doc)
    lead.owner = owner
    lead.declaration = declaration
    return lead


def _parameter_docs(doc: str) -> dict[str, str]:
    """By name, from the items of its list."""
    docs = {}
    for item in f"\n{doc}".split(_BEFORE_A_PARAMETER)[1:]:
        names, _, said = item.partition("`")
        first, *paragraphs = said.split("\n\n")
        own = [first, *[text for text in paragraphs if text.startswith(" ")]]
        for name in names.split(", "):
            if name.isidentifier():
                docs[name] = "\n\n".join(own).lstrip(": ")
    return docs
