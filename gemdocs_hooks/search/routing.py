"""Sends a prompt to the few sources that could answer it, by the scopes' directories."""

from math import sqrt

from gemdocs_hooks.core.scopes import ScopeTables
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.query import Query

MOST_CANDIDATES = 3
MOST_IN_PLAY = 4
NAMING_WEIGHT = 128
"""A directory gives at least this to a source's name, and to the identifiers that it defines."""
LEAST_SCORE = 30
# A guide that someone took the trouble to add is likelier to be meant than any one package.
_PRIORS = {"dependency": 2.0, "everywhere": 1.0, "installed": 1.0, "library": 0.7}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord


class Candidate:
    """A source that is worth opening, and how it stands in this project."""

    def __init__(self, record: "SourceRecord", standing: str = "", peers: int = 1) -> None:
        self.record = record
        self.standing = standing or record["standing"]
        self.peers = peers
        """How many sources stand as it does. Each is one more chance of a false fire."""


class _Lead:
    """A source as the directory knows it, before its record is read."""

    __slots__ = ("is_named", "name", "number", "scope", "score", "standing")

    def __init__(self, scope: ScopeTables, number: int) -> None:
        self.scope = scope
        self.number = number
        self.score = 0.0
        self.is_named = False
        self.name = ""
        self.standing = ""


class Router:
    def __init__(self, index: Index, need: Need) -> None:
        self._index = index
        self._in_play = [*need.attached, *need.in_play]
        self._standings: dict[str, list[str]] = {}
        self._declared: set[str] | None = None

    def candidates(self, query: Query, is_thorough: bool) -> list[Candidate]:
        """The likeliest first. When thorough, a weak match will do."""
        leads = [lead for scope in self._index.scopes for lead in self._leads(scope, query)]
        leads.sort(key=lambda lead: -lead.score)
        in_play = [lead for lead in leads if lead.name in self._in_play][:MOST_IN_PLAY]
        others = [lead for lead in leads if lead not in in_play and _may_speak(lead, is_thorough)]
        chosen = in_play + others[: max(1, MOST_CANDIDATES - len(in_play))]
        return list(map(self._candidate, chosen))

    def _leads(self, scope: ScopeTables, query: Query) -> list[_Lead]:
        leads: dict[int, _Lead] = {}
        for term, share in (query.weights | query.pairs).items():
            holders = scope.weights(term)
            for number, weight in holders:
                lead = leads.get(number) or leads.setdefault(number, _Lead(scope, number))
                lead.score += share * weight / sqrt(sqrt(len(holders)))
                lead.is_named |= weight >= NAMING_WEIGHT
        if not leads:
            return []
        names, standings = scope.summary()["names"], self._standings_in(scope)
        for number, lead in leads.items():
            lead.name = names[number]
            lead.standing = standings[number]
            lead.score *= _PRIORS[lead.standing]
        unwanted = self._unwanted_names(scope)
        return [lead for lead in leads.values() if lead.name not in unwanted]

    def _unwanted_names(self, scope: ScopeTables) -> set[str]:
        """The muted sources, and those whose place a project's source has taken."""
        unwanted = set(self._index.settings["muted"])
        for earlier in self._index.scopes[: self._index.scopes.index(scope)]:
            if not scope.is_stack:
                unwanted.update(earlier.summary()["names"])
        return unwanted

    def _standings_in(self, scope: ScopeTables) -> list[str]:
        """A library of the user's is a dependency where the project uses it."""
        if scope.key not in self._standings:
            summary = scope.summary()
            standings = list(summary["standings"])
            for number, standing in enumerate(standings):
                if standing == "library" and self._is_used(summary, number):
                    standings[number] = "dependency"
            self._standings[scope.key] = standings
        return self._standings[scope.key]

    def _is_used(self, summary: dict[str, list[str]], number: int) -> bool:
        if self._declared is None:
            self._declared = self._declared_packages()
        is_in_play = summary["names"][number] in self._in_play
        return is_in_play or not self._declared.isdisjoint(summary["packages"][number])

    def _declared_packages(self) -> set[str]:
        from gemdocs_hooks.core.dependencies import declared_packages

        declared = declared_packages(self._index.cwd, self._index.manifest["project_files"])
        for scope in self._index.scopes:
            if scope.is_stack:  # which also has the packages of sub-projects
                declared.update(*scope.summary()["packages"])
        return declared

    def _candidate(self, lead: _Lead) -> Candidate:
        peers = sum([standings.count(lead.standing) for standings in self._standings.values()])
        return Candidate(lead.scope.record(lead.number), lead.standing, peers)


def _may_speak(lead: _Lead, is_thorough: bool) -> bool:
    if is_thorough or lead.is_named:
        return True
    return lead.standing != "library" and lead.score >= LEAST_SCORE
