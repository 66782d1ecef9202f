"""From a need to extracts. The hooks, `why`, training and the benchmark all come through here."""

from gemdocs_hooks.core.errors import DamagedIndexError
from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.core.scopes import USER
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.prompt_words import WordReader
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.sentences import MOST_CHARACTERS, sentences
from gemdocs_hooks.search.verdict import Verdict
from gemdocs_hooks.search.wanted import Wanted

USUAL_THRESHOLD = 0.5
LEAST_COVERED = 0.4
OTHER_MEANING_DOUBT = 6.0
MOST_SEARCHED = 2
"""Of the sources that the directories name. Ranking one takes a quarter of a bare start."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.search.extracts import Extract
    from gemdocs_hooks.search.rank import Hit


class Retrieval:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.verdicts: list[Verdict] = []
        """The surest source first."""
        self.extracts: list[Extract] = []
        self.topic: list[str] = []
        """What the next prompt may follow up."""


def retrieve(index: Index, need: Need, *, is_thorough: bool = False) -> Retrieval:
    """`is_thorough` also ranks the sources that the hook would rule out unsearched."""
    while True:
        try:
            return _Retriever(index, need, is_thorough).run()
        except DamagedIndexError as error:
            index.set_aside(error)


def read_query(index: Index, need: Need) -> Query:
    """The terms that `retrieve` would search for."""
    return _Retriever(index, need, is_thorough=False).query


class _Retriever:
    def __init__(self, index: Index, need: Need, is_thorough: bool) -> None:
        self.index = index
        self.need = need
        self.is_thorough = is_thorough
        self.threshold = index.settings["threshold"]
        # The screens and directories were tuned to the usual threshold.
        self.is_lenient = self.threshold < USUAL_THRESHOLD
        is_open = not (need.is_certain or need.is_for_named_libraries)
        self.given = self._open_named(need.sources or ([CLI_SOURCE] if is_open else []))
        said = sentences(need.text, self._names_to_look_for())
        first = self.given[0] if self.given else None
        reader = WordReader(index.lexicon, self._is_indexed, first, self._source_names)
        self.query = Query(said, index.lexicon, reader)

    def run(self) -> Retrieval:
        found = Retrieval(self.query)
        if self.need.is_certain:
            from gemdocs_hooks.search.definitions import look_up

            searched = [self._wanted(source) for source in self.given]
            found.extracts = self._extracts(look_up(self.index, self.need, searched))
        elif self.query.all_terms:
            found.verdicts = self._verdicts()
            self._answer(found)
        return found

    def _open_named(self, names: list[str]) -> list[Segments]:
        unmuted = [name for name in names if not self.index.is_muted(name)]
        records = [record for name in unmuted for record in self.index.named(name)]
        return list(filter(None, map(self.index.open, records)))

    def _names_to_look_for(self) -> list[str]:
        """In a long prompt, a line that names a source is worth reading."""
        names = [name[0] for source in self.given for name in source.record["names"][:1]]
        if len(self.need.text) > MOST_CHARACTERS and not self.need.sources:
            names += self._source_names()
        return [name for name in names if len(name) > 2]

    def _source_names(self) -> list[str]:
        if self.need.sources:
            return self.need.sources
        return [name for scope in self.index.scopes for name in scope.summary()["names"]]

    def _is_indexed(self, term: str) -> bool:
        if any(source.has_term(term) for source in self.given):
            return True
        return not self.need.sources and any(s.has_term(term) for s in self.index.scopes)

    def _wanted(self, source: Segments) -> Wanted:
        return Wanted(self.query.as_read_by(source), source)

    def _verdicts(self) -> list[Verdict]:
        routed = self._routed() if self.index.scopes and not self.need.sources else []
        given = [self._given_verdict(source, routed) for source in self.given]
        promising = sorted(filter(self._is_promising, routed), key=lambda v: -v.promise)
        eligible = [*filter(self._is_promising, given), *promising[:MOST_SEARCHED]]
        for verdict in given + routed if self.is_thorough else ():
            self._search(verdict)
        for verdict in sorted(eligible, key=lambda verdict: not verdict.is_named):
            if not any(other.shuts_out(verdict) for other in eligible):
                self._search(verdict)
                verdict.fires = bool(verdict.hits) and self._is_sure(verdict)
        return sorted(given + routed, key=lambda v: (-v.fires, -v.naming, -v.confidence))

    def _search(self, verdict: Verdict) -> None:
        if not verdict.hits:
            verdict.search(self.index.muted_pages(verdict.source))

    def _given_verdict(self, source: Segments, rivals: list[Verdict]) -> Verdict:
        """The project's meaning of a word wins: beside Typer, "the CLI" is not Gemini CLI.

        Words such as "agent" and "model" lose their votes only to a library that is at hand.
        """
        wanted = self._wanted(source)
        contested = [term for term in wanted.query.weights if self._is_subject(term)]
        name = source.name.split("-")
        if " ".join(name) in wanted.query.pairs:  # "gemini cli" can mean nothing else
            contested = []
        in_its_name = [term for term in contested if term in name]
        if all(rival.footing == "words" for rival in rivals):
            contested = in_its_name
        verdict = Verdict(self.need, wanted, "everywhere", voteless=contested)
        if in_its_name and not verdict.is_named:
            verdict.doubt += OTHER_MEANING_DOUBT
        return verdict

    def _is_subject(self, term: str) -> bool:
        """Whether it votes for Gemini CLI, and is what some of the project's docs are about."""
        scopes = [scope for scope in self.index.scopes if scope.key != USER]
        return self.index.lexicon.word(term).topical > 0 and any(s.is_subject(term) for s in scopes)

    def _routed(self) -> list[Verdict]:
        from gemdocs_hooks.search.routing import Router

        verdicts = []
        router = Router(self.index, self.need)
        for candidate in router.candidates(self.query, self.is_lenient):
            source = self.index.open(candidate.record)
            if source and source not in self.given:
                wanted = self._wanted(source)
                verdicts.append(Verdict(self.need, wanted, candidate.standing, candidate.peers))
        return verdicts

    def _is_promising(self, verdict: Verdict) -> bool:
        if self.need.is_for_named_libraries:
            return verdict.is_named and verdict.standing in ("installed", "dependency")
        if self.is_lenient:
            return verdict.belongs or not self.threshold
        return verdict.belongs and verdict.promise >= 0

    def _is_sure(self, verdict: Verdict) -> bool:
        if self.need.is_for_named_libraries:
            return verdict.signals["covered"] >= LEAST_COVERED
        return verdict.confidence >= self.threshold

    def _answer(self, found: Retrieval) -> None:
        firing = [verdict for verdict in found.verdicts if verdict.fires]
        if not firing and not self.need.topic:
            return
        from gemdocs_hooks.search import follow_up, merging

        if firing:
            found.extracts = self._extracts(merging.merged_hits(firing))
            found.topic = follow_up.topic_of(firing[0]) if found.extracts else []
            return
        for source in self._open_named(self.need.topic[:1])[:1]:
            found.extracts = self._extracts(follow_up.hits_for(self.index, self.need, source))
            found.topic = self.need.topic if found.extracts else []

    def _extracts(self, hits: "list[Hit]") -> "list[Extract]":
        from gemdocs_hooks.search.extracts import choose_extracts

        budget = self.index.settings["budget"]
        budget = min(budget, self.need.most_characters or budget)
        # Who lowers the threshold wants more, and minds padding less.
        thrift = min(self.threshold / USUAL_THRESHOLD, 1.0)
        if self.need.is_certain:
            return choose_extracts(self.index, hits, budget, thrift)
        from gemdocs_hooks.search.mentions import extracts_and_mentions

        return extracts_and_mentions(self.index, hits, budget, thrift)
