"""What is known of a failure when the search for its remedy starts."""

from gemdocs_hooks.code.failures.sighting import LibraryCall, Sighting
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.explanations.wording import names_in, words_of_class

MOST_WORDS = 40
MOST_OTHER_CALLS = 5
RAISED, MISSING_KEYWORD, MISSING_NAME = range(3)


class Inquiry:
    def __init__(self, scene: Scene, sighting: Sighting) -> None:
        self.scene = scene
        self.call = sighting.call
        """The one that failed, or that lacks a keyword."""
        self.is_result_misused = sighting.is_result_misused
        self.missing = ""
        """The name that the library lacks or deprecates, if that is the trouble."""
        self.holder: Symbol | None = None
        """What lacks it."""
        self.advised: list[Symbol] = []
        """What the check of a write would suggest for it."""
        self.words = _words_of_misuse(scene) if self.is_result_misused else _words_of_error(scene)
        """What the docs are searched for."""
        self._calls = sighting.calls

    @property
    def called(self) -> Symbol | None:
        return self.call.symbol if self.call else None

    @property
    def trouble(self) -> int:
        if not self.missing:
            return RAISED
        return MISSING_KEYWORD if self.call else MISSING_NAME

    def other_calls(self, table: SymbolTable) -> list[LibraryCall]:
        """The remedy is often given where an object is made, far from the call that fails."""
        calls = {}
        if self.call and self.call.receiver:
            calls[self.call.receiver.name] = LibraryCall(table, self.call.receiver)
        for call in self._calls:
            if call.table is table and call.symbol is not self.called:
                calls[call.symbol.name] = call
        return list(calls.values())[:MOST_OTHER_CALLS]


def _words_of_misuse(scene: Scene) -> str:
    complaint = scene.failure.complaint
    return f"returns {complaint.name if complaint else ''}"


def _words_of_error(scene: Scene) -> str:
    """As one sentence. An address adds its last step, which is most often the error's code."""
    failure = scene.failure
    if failure.complaint:  # in the language's words, and not the library's
        return f"{failure.complaint.name} {' '.join(names_in(failure.complaint.holder)[-1:])}"
    last_step = failure.address.rstrip("/").replace("#", "/").rpartition("/")[2]
    words = [word.rstrip(".?!") for word in failure.message.split() if "/" not in word]
    return " ".join([*words[:MOST_WORDS], *words_of_class(failure), last_step, failure.code])
