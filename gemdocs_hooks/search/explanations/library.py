"""An installed package's symbols and their docs, as far as they bear on one failure."""

from gemdocs_hooks.code.failures.sighting import Call
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.code_check import LONGEST_SIGNATURE, LONGEST_SUMMARY, in_brief
from gemdocs_hooks.search.explanations import parameters, passages
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.rank import Hit

MOST_PARAMETERS = 3
MOST_PARAMETERS_TRIED = 8
MOST_NAMED = 2
MOST_BASES = 4
MOST_SUMMARISED = 3
MOST_RELATED = 9
MOST_CALLS_READ = 30
LEAST_SHARED_BY_A_STRANGER = 8.0
MOST_OPTIONS_READ = 80
MOST_NAMESAKES_OF_AN_OPTION = 3
LONGEST_LIST = 300
SHORTEST_TELLING_WORD = 9
LEAST_SHARED = 4.0
LEAST_SHARE_OF_AN_OPTION = 0.3
_LANGUAGES_OWN = ("Error", "TypeError", "RangeError", "SyntaxError", "ValueError", "Warning")
_DATA = ("property", "variable")
_HOLDING_OPTIONS = ("Option", "Config", "Param", "Setting", "(options)")


class Library:
    def __init__(self, scene: Scene, table: SymbolTable, matcher: passages.Matcher) -> None:
        self.table = table
        self._failure = scene.failure
        self._matcher = matcher
        self._tested: list[str] = []
        for frame in scene.failure.library_frames[-1:]:
            self._tested = parameters.tested_before(scene.library_text(frame), frame.line)

    def doc(self, symbol: Symbol | None) -> list[Hit]:
        return passages.doc_of(self._matcher.source, symbol.name) if symbol else []

    def concerned(self, call: Call) -> list[str]:
        """Of the call's parameters and options, and those of the object that it was called on."""
        owners = filter(None, [call.symbol, call.receiver])
        names = [name for owner in owners for name in parameters.parameters_of(owner)]
        found = parameters.concerned([*names, *call.options], self._failure, self._tested)
        return [call.faulty_option, *found] if call.faulty_option else found

    def on_parameters(self, call: Call) -> list[Hit]:
        owners = [*self.table.lineage(call.symbol)[:MOST_BASES], call.receiver]
        doc = [hit for owner in owners for hit in self.doc(owner)]
        found = []
        for name in self.concerned(call)[:MOST_PARAMETERS_TRIED]:
            found += passages.on_parameter(doc, name) or self._on_option(call, name)
        return found[:MOST_PARAMETERS]

    def _on_option(self, call: Call, name: str) -> list[Hit]:
        """A type may narrow an option that another one documents."""
        if name not in call.options:
            return []
        symbols = [self.table.get(call.options[name]), *self._options_named(name)]
        return [hit for symbol in symbols for hit in self.doc(symbol)][:1]

    def is_spoken_of(self, call: Call) -> bool:
        """Whether the message itself names the function, a parameter, or one of our types."""
        message = self._failure.message
        names = [*parameters.parameters_of(call.symbol), *call.options]
        for name in parameters.said_in(self._failure):
            if name in names and parameters.is_written_as_code(name, message):
                return True
        is_named = call.symbol.last_name in parameters.names_in(message)
        return is_named or bool(call.faulty_option or self.on_exception() or self.named())

    def on_settings(self) -> list[Hit]:
        """An option that is named with a word of the error, or a parameter that it names."""
        clues = parameters.clues_in(self._failure)
        said = set(filter(parameters.is_compound, parameters.said_in(self._failure)))
        found = []
        for hit in self._matcher.ranked():
            symbol = passages.symbol_of(hit, self.table)
            if symbol and passages.text_of(hit)[3:].partition("`")[0] in said:
                return [hit]
            if symbol and _is_option(symbol) and parameters.has_clue(symbol.last_name, clues):
                found.append(hit)
        return self._matcher.best_of(found, LEAST_SHARED)[:1]

    def makers_with_setting(self, code: str) -> list[tuple[Symbol, str]]:
        """The classes that the code builds, with a parameter that is named by a word of the error.

        The remedy is often given where an object is made, far from the call that fails.
        """
        clues = parameters.clues_in(self._failure)
        built = [
            name for name in parameters.names_in(code) if name[0].isupper() and f"{name}(" in code
        ]
        found = []
        for name in built[:MOST_CALLS_READ]:
            for maker in self.table.namesakes(name)[:1]:
                names = parameters.parameters_of(maker)
                found += [(maker, one) for one in names if parameters.has_clue(one, clues)]
        return found[:MOST_PARAMETERS]

    def on_other_options(self, call: Call | None) -> list[Hit]:
        """One that the message names or the library tested, and that the call does not take."""
        said = filter(parameters.is_compound, parameters.said_in(self._failure))
        for name in [*said, *self._tested]:
            if not call or name not in call.options:
                docs = [hit for option in self._options_named(name) for hit in self.doc(option)[:1]]
                # A plain word may be any variable, so its doc must also fit the message.
                least = 0.0 if parameters.is_compound(name) else LEAST_SHARED
                if fitting := self._matcher.best_of(docs, least):
                    return fitting[:1]
        return []

    def _options_named(self, name: str) -> list[Symbol]:
        namesakes = self.table.namesakes(name)
        options = [symbol for symbol in namesakes if symbol.kind in _DATA and symbol.summary]
        if parameters.is_compound(name):
            return options
        if len(namesakes) > MOST_NAMESAKES_OF_AN_OPTION:
            return []
        return list(filter(_is_option, options))

    def matching(self, call: Call) -> list[Hit]:
        """The parts of a function's doc, and of its options', that have the message's words."""
        doc = self.doc(call.symbol)
        for option in list(call.options.values())[:MOST_OPTIONS_READ]:
            for hit in passages.doc_of(self._matcher.source, option)[:1]:
                if self._matcher.share(hit) >= LEAST_SHARE_OF_AN_OPTION:
                    doc.append(hit)
        return self._matcher.best_of(doc, LEAST_SHARED)

    def named(self) -> list[Symbol]:
        """The functions and types that the message names."""
        message = self._failure.message.replace(self._failure.address or "\0", "")
        found = []
        for word in message.replace("(", "( ").replace("<", " ").split():
            name = word.strip("`'\".,;:()[]>")
            is_name = name.replace(".", "_").isidentifier()
            if is_name and ("." in name or parameters.is_written_as_code(name, word)):
                found += self._symbols_named(name)[:1]
        return list(dict.fromkeys(found))[:MOST_NAMED]

    def _symbols_named(self, name: str) -> list[Symbol]:
        is_telling = "." in name or parameters.is_compound(name)
        if not is_telling and len(name) < SHORTEST_TELLING_WORD:
            return []
        exact = self.table.resolve(name)
        namesakes = self.table.namesakes(name.rpartition(".")[2])
        namesakes.sort(key=lambda symbol: not symbol.name.endswith(f".{name}"))
        symbols = [exact] if exact else namesakes
        return [
            s
            for s in symbols
            if s.kind in ("function", "method", "class", "type") and not s.deprecation
        ]

    def related(self, call: Call | None) -> list[Symbol]:
        """The remedy is often another function than the one that was called."""
        known = [self._failure.kind.rpartition(".")[2], call.symbol.last_name if call else ""]
        symbols = passages.related(self._matcher, self.table, LEAST_SHARED_BY_A_STRANGER)
        return [s for s in symbols if s.last_name not in known and not s.name.endswith("Error")]

    def on_exception(self) -> list[Hit]:
        kind = self._failure.kind
        namesakes = [] if kind in _LANGUAGES_OWN else self.table.namesakes(kind.rpartition(".")[2])
        classes = [symbol for symbol in namesakes if symbol.kind == "class" and symbol.summary]
        return self.doc(classes[0])[:1] if classes else []


def _is_option(symbol: Symbol) -> bool:
    return symbol.kind in _DATA and any(word in symbol.name for word in _HOLDING_OPTIONS)


def described(symbol: Symbol, options: "list[str]") -> str:
    """In brief, with the parameters that a shortened signature would hide."""
    said = in_brief(symbol)
    is_cut = len(symbol.signature) > LONGEST_SIGNATURE
    hidden = parameters.parameters_of(symbol) if is_cut else []
    shown = parameters.names_in(said)
    names = [name for name in [*hidden, *options] if name not in shown and name[0].islower()]
    return f"{said}\n  It also takes {listed(names)}." if names else said


def summarised(symbols: list[Symbol]) -> list[str]:
    """Lines that tell what the first few are for, and name the others."""
    lines = []
    for symbol in symbols[:MOST_SUMMARISED]:
        lines.append(f"{symbol.name}: {symbol.summary[:LONGEST_SUMMARY]}")
    if others := symbols[MOST_SUMMARISED:MOST_RELATED]:
        lines.append(f"Also {listed([symbol.name for symbol in others])}.")
    return lines


def listed(names: list[str]) -> str:
    text = ", ".join(dict.fromkeys(names))
    if len(text) <= LONGEST_LIST:
        return text
    return text[:LONGEST_LIST].rpartition(",")[0] + " and more"
