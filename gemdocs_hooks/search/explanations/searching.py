"""Searches a library's installed docs, and the guides to it that were added, for a remedy."""

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.explanations import passages
from gemdocs_hooks.search.explanations.explanation import Diagnosis
from gemdocs_hooks.search.explanations.inquiry import Inquiry
from gemdocs_hooks.search.explanations.library import Library
from gemdocs_hooks.search.explanations.matcher import Matcher
from gemdocs_hooks.search.explanations.ways import Ways

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.records import SourceRecord
    from gemdocs_hooks.search.explanations.leads import Place


def search(found: Diagnosis, inquiry: Inquiry, records: "list[SourceRecord]") -> None:
    index = inquiry.scene.index
    for source in filter(None, map(index.open, records)):
        matcher = Matcher(index, source, inquiry.words, inquiry.scene.statement)
        if table := index.symbols(source.record):
            used = inquiry.called or inquiry.holder
            library = Library(source, table, used.name if used else "")
            found.add_leads(source.label, Ways(inquiry, library, matcher).leads(), matcher.fit)
            found.trouble = inquiry.trouble
        else:
            from gemdocs_hooks.search.rank import Hit

            found.passages += [Hit(source, *place) for place in _in_guide(inquiry, source, matcher)]


def _in_guide(inquiry: Inquiry, source: Segments, matcher: Matcher) -> "list[Place]":
    scene = inquiry.scene
    if inquiry.missing:
        return passages.telling_of(scene.index, source, inquiry.missing)[:1]
    if scene.failure.is_from_compiler:  # its words are not the library's
        return []
    return passages.cited(scene, source) or passages.quoting(matcher)
