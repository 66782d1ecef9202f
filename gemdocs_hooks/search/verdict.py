"""Puts a prompt to one source: the screen, then the ranker, then the gate."""

from gemdocs_hooks.search import doubts, gate
from gemdocs_hooks.search.evidence import UNMISTAKABLE, evidence, is_named, library_evidence
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.query import probability
from gemdocs_hooks.search.wanted import Wanted

LEAST_UNMUTED_CHANCE = 0.15
LIKELY_A_NAME = 0.45
"""In a project that depends on helmet, "helmet" seldom means a hat."""
NOTABLE = 0.35
"""Less prominent names are parameters and fields, which the user's own code has too."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from gemdocs_hooks.core.records import SourceRecord
    from gemdocs_hooks.search.rank import Hit


class Verdict:
    """`hits` stays empty until the source is searched, which most prompts do not deserve."""

    def __init__(
        self,
        need: Need,
        wanted: Wanted,
        standing: str,
        peers: int = 1,
        voteless: "Collection[str]" = (),
    ) -> None:
        self.wanted = wanted
        self.source = wanted.source
        self.standing = standing
        self.hits: list[Hit] = []
        self.confidence = 0.0
        self.fires = False
        query = wanted.query
        found = evidence(need, wanted)
        self.is_named = is_named(found)
        self.naming = self.is_named + (found["named"] >= UNMISTAKABLE)
        """2 if the prompt has the source's name, and 1 if only an identifier of its own."""
        self.belongs = self.is_named or standing != "library"
        self.footing = _footing(found, standing)
        self._model = self.source.record["model"]
        self.doubt = 0.0
        self._peers = peers
        is_contested = bool(voteless) and not self.is_named
        of_prompt = query.signals_without(voteless) if is_contested else query.signals
        self.signals = of_prompt | found | gate.word_signals(wanted)
        self.word_signals = list(self.signals)
        self._models = query.lexicon.models
        self.promise = self._models.evaluate(f"{self._model} screen", self.signals)
        """From its words alone. Below 0, the gate is sure to stay shut."""
        # The screen has met crowds of installed packages, but each guide alone.
        if self.footing == "words" and standing != "installed" and not found["own_names"]:
            self.promise -= doubts.of_crowding(peers, 0.0)

    @property
    def point_name(self) -> str:
        """Guides and installed packages each have a point of firing for each footing."""
        if self._model == "cli":
            return "cli point"
        kind = "package" if self.standing == "installed" else self._model
        return f"{kind} point, {self.footing}"

    def shuts_out(self, other: "Verdict") -> bool:
        """Once a named source fires, the prompt is not about one that merely matches."""
        if not (self.fires and self.is_named) or other.is_named:
            return False
        return not is_one_library(self.source.record, other.source.record)

    def search(self, muted_pages: set[int]) -> None:
        from gemdocs_hooks.search.rank import rank

        self.weigh(unmuted(rank(self.wanted), muted_pages))

    def weigh(self, hits: "list[Hit]") -> None:
        """The confidence runs from 0 to 1, and one half is the point that was chosen to fire at."""
        self.hits = hits
        if hits:
            self.signals |= gate.search_signals(self.wanted, hits)
            if self._model != "cli":
                self.signals |= library_evidence(self.wanted, self.signals)
            self.doubt += self._doubt()
            halves = (f"{self._model} forest", network_name(self._model, self.footing))
            logit = sum([self._models.evaluate(name, self.signals) for name in halves]) / 2
            point = self._models.constant(self.point_name)
            self.confidence = probability(logit - self.doubt - point)

    def _doubt(self) -> float:
        doubt = 0.0
        if self._model != "cli" and self.footing == "words":
            doubt += doubts.of_crowding(self._peers, self.signals["defining_chance"])
            doubt += doubts.against_a_definition(self.signals)
        if self.standing == "library":
            doubt += doubts.of_unused_library(self.signals, self.signals["named"] >= UNMISTAKABLE)
        return doubt


def is_one_library(one: "SourceRecord", other: "SourceRecord") -> bool:
    """As an installed package is with a guide that was added for it."""
    return not set(one["packages"]).isdisjoint(other["packages"])


def network_name(model: str, footing: str) -> str:
    """Prompts that name a library, or follow its code, are too few to sway a network for all."""
    return "cli network" if model == "cli" else f"{model} network, {footing}"


def _footing(found: dict[str, float], standing: str) -> str:
    """The best kind of evidence."""
    if is_named(found):
        return "named"
    may_be_named = found["named"] >= LIKELY_A_NAME and standing in ("installed", "dependency")
    is_at_hand = found["is_attached"] or found["is_in_play"] or found["name_in_place"]
    is_its_code = found["own_path"] or found["own_identifier"] >= NOTABLE
    return "in play" if may_be_named or is_at_hand or is_its_code else "words"


def unmuted(hits: "list[Hit]", muted_pages: set[int]) -> "list[Hit]":
    """Nothing, if the answer was on a muted page: weaker passages do not take its place."""
    if not muted_pages:
        return hits
    kept = [hit for hit in hits if hit.card.page not in muted_pages]
    return kept if sum([hit.chance for hit in kept]) >= LEAST_UNMUTED_CHANCE else []
