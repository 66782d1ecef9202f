"""Puts the passages of all sources that fire in one order, since they share one budget."""

from gemdocs_hooks.search.rank import Hit
from gemdocs_hooks.search.verdict import Verdict, is_one_library

RUNNER_UP_SHARE = 0.4
OTHER_VERSION_SHARE = 0.4
LEAST_OF_THE_SUREST = 0.005
"""With a low threshold, sources fire that are far less likely than the first."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord


def merged_hits(firing: list[Verdict]) -> list[Hit]:
    """`firing` has the surest source first."""
    hits = []
    for verdict in firing:
        if verdict.confidence >= LEAST_OF_THE_SUREST * firing[0].confidence:
            share = _share(verdict, firing)
            hits += [Hit(hit.source, hit.id, hit.card, hit.chance * share) for hit in verdict.hits]
    return sorted(hits, key=lambda hit: -hit.chance)


def _share(verdict: Verdict, firing: list[Verdict]) -> float:
    first = firing[0]
    is_same_library = is_one_library(verdict.source.record, first.source.record)
    share = min(verdict.confidence / first.confidence, 1.0)
    is_named_alike = verdict.is_named and verdict.naming == first.naming
    if not (verdict is first or is_named_alike or is_same_library):
        share *= RUNNER_UP_SHARE
    if _yields_to_installed(verdict.source.record, firing):
        share *= OTHER_VERSION_SHARE
    return share


def _yields_to_installed(record: "SourceRecord", firing: list[Verdict]) -> bool:
    """Where both answer, the installed package's own text goes before another version's."""
    others = [verdict.source.record for verdict in firing]
    installed = [other for other in others if other["standing"] == "installed"]
    if record["standing"] == "installed":
        return False
    return any(is_one_library(record, i) and record["release"] != i["version"] for i in installed)
