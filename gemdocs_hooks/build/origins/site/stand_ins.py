"""Finds the replies that look like pages but stand in for them: block pages, notices, soft 404s.

No word is known here in any language. A reply is told by where its request ended, by how it
relates to the stored page, and by what the site says at other addresses.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.arrival import Arrival
from gemdocs_hooks.build.origins.site.listing import Listing
from gemdocs_hooks.build.origins.site.page_fetching import (
    HTML_FOR_MARKDOWN,
    PageReader,
    missing_neighbour,
)
from gemdocs_hooks.build.origins.site.steady_text import Wording, steady_words

MIN_PEERS = 3
MAX_ASKED_AGAIN = 3
# In characters.
STUB = 40  # a stored page with less has nothing that a new text could be compared with
ONE_LINE = 200
FEW_LINES = 600


class StandIns:
    """Judges the texts that one refresh brought. `reasons` names each that is not its page."""

    def __init__(
        self, listing: Listing, arrivals: list[Arrival], unchanged: set[str], headed: int
    ) -> None:
        """`unchanged` has the digests of the other pages, and `headed` counts their headings."""
        self.reasons: dict[Arrival, str] = {}
        self._listing = listing
        self._reader = PageReader(listing)
        self._arrivals = arrivals
        self._unchanged = unchanged
        self._headed = headed

    def compare(self) -> None:
        """Apply the rules that need no request."""
        for arrival in self._arrivals:
            self._refuse([arrival], self._wrong_place(arrival) or self._wrong_form(arrival))
        self._refuse_copies()
        self._refuse_one_heading()
        self._refuse_one_body()
        self._refuse_strangers()

    async def ask_the_site(self) -> None:
        """Apply the rules that cost a few requests, if there is a reply to doubt."""
        doubted = [arrival for arrival in self._accepted if self._is_doubted(arrival)]
        if not doubted:
            return
        missing = missing_neighbour(doubted[0].asked)
        text = await self._reader.text_at(missing)
        reason = "the site says the same where it has no page"
        self._refuse(self._like(Wording.of(text, missing), doubted), reason)
        brief = [one for one in doubted if one.is_short and not one.resembles_stored]
        for arrival in brief[:MAX_ASKED_AGAIN]:
            if arrival not in self.reasons and await self._changes_each_time(arrival):
                alike = self._like(arrival.wording, doubted)
                self._refuse([arrival, *alike], "it is a short text that changes with each request")

    @property
    def _accepted(self) -> list[Arrival]:
        return [arrival for arrival in self._arrivals if arrival not in self.reasons]

    def _refuse(self, arrivals: Iterable[Arrival], reason: str) -> None:
        if reason:
            for arrival in arrivals:
                self.reasons.setdefault(arrival, reason)

    def _groups(self, key: Callable[[Arrival], Hashable]) -> list[list[Arrival]]:
        """The replies that have the same key at more than one address."""
        groups: defaultdict[Hashable, list[Arrival]] = defaultdict(list)
        for arrival in self._arrivals:
            if arrival.wording.says_something:
                groups[key(arrival)].append(arrival)
        return [group for group in groups.values() if len({one.key for one in group}) > 1]

    @cached_property
    def _headings(self) -> Counter[tuple[str, ...]]:
        by_address = {arrival.key: arrival.wording.heading for arrival in self._arrivals}
        return Counter(by_address.values())

    @cached_property
    def _destinations(self) -> Counter[str]:
        return Counter(arrival.key for arrival in self._arrivals if arrival.is_diverted)

    def _is_titled(self, arrival: Arrival) -> bool:
        """Whether its heading says which page it is."""
        if arrival.has_its_heading:
            return True
        return self._headings[arrival.wording.heading] == 1 and arrival.names_itself_in_heading

    def _is_recognised(self, arrival: Arrival) -> bool:
        return self._is_titled(arrival) or arrival.resembles_stored or arrival.kept_its_name

    # Where the request ended.

    def _wrong_place(self, arrival: Arrival) -> str:
        if not arrival.is_diverted:
            return ""
        is_move = not arrival.is_told_way_back and self._is_move(arrival)
        return "" if is_move else f"it redirects to {arrival.url.path}, which is another page"

    def _is_move(self, arrival: Arrival) -> bool:
        if self._listing.site.is_home(arrival.url):
            return self._is_titled(arrival) and (arrival.resembles_stored or not arrival.sketch)
        if self._is_recognised(arrival) or addresses.is_under(arrival.url, arrival.asked):
            return True
        return self._is_handed_over(arrival)

    def _is_handed_over(self, arrival: Arrival) -> bool:
        """Whether the site has put a different page in its place for good."""
        if arrival.is_temporary and arrival.stored:
            return False
        if arrival.key in self._listing.entries:
            return True
        if self._destinations[arrival.key] > 1:
            return not (arrival.stored or arrival.is_short or arrival.is_temporary)
        return not (arrival.is_temporary and arrival.is_short)

    # Its type, beside that of the stored page or of the other pages.

    def _wrong_form(self, arrival: Arrival) -> str:
        stored = arrival.stored
        if not stored:
            return "it is a line of text among pages" if self._is_bare_line(arrival) else ""
        was_negotiated = not stored.converted and stored.origin == str(arrival.asked)
        if was_negotiated and arrival.page.converted and not arrival.resembles_stored:
            return HTML_FOR_MARKDOWN
        is_copy = arrival.page.digest in self._unchanged and not arrival.is_moved
        if is_copy and not self._is_recognised(arrival):
            return "it is a copy of another page"
        return ""

    def _is_bare_line(self, arrival: Arrival) -> bool:
        wording = arrival.wording
        if wording.heading or arrival.size > ONE_LINE or not wording.says_something:
            return False
        bare = self._headings[()]
        headed = self._headed + self._headings.total() - bare
        return headed >= MIN_PEERS * bare and not arrival.mentions_its_name

    # What the other replies say.

    def _refuse_copies(self) -> None:
        """The same words at several addresses."""
        for group in self._groups(lambda arrival: arrival.wording):
            reason = f"{len(group)} pages have one body"
            were = {arrival.stored.digest for arrival in group if arrival.stored}
            if len(were) > 1:
                self._refuse([one for one in group if not self._is_itself(one)], reason)
            elif not self._may_be_one_page(group):
                self._refuse(group, reason)

    def _is_itself(self, arrival: Arrival) -> bool:
        return arrival.has_its_heading and arrival.resembles_stored

    def _may_be_one_page(self, group: list[Arrival]) -> bool:
        """A site may offer a page at two addresses, but does not do so with most of them."""
        if any(arrival.resembles_stored for arrival in group):
            return True
        if len(group) >= MIN_PEERS and len(group) * 2 > len(self._listing.entries):
            return False
        return not group[0].is_short or any(map(self._is_titled, group))

    def _refuse_one_heading(self) -> None:
        """Pages that had headings of their own now share one, and nearly all their words."""
        for group in self._groups(lambda arrival: arrival.wording.heading):
            group = [one for one in group if self._has_lost_its_heading(one)]
            alike = [one for one in group if one.wording.is_like(group[0].wording)]
            if len(set(map(_former_heading, alike))) > 1:
                self._refuse(alike, f"{len(alike)} pages have nearly one body")

    def _has_lost_its_heading(self, arrival: Arrival) -> bool:
        if not arrival.stored or self._is_titled(arrival):
            return False
        return bool(arrival.wording.heading) or not arrival.mentions_its_name

    def _refuse_one_body(self) -> None:
        """Pages have kept their headings, but the same few lines are all that is left of each."""
        for group in self._groups(lambda arrival: arrival.wording.body):
            shrunk = [arrival for arrival in group if arrival.has_shrunk]
            if len(shrunk) >= MIN_PEERS:
                self._refuse(shrunk, f"{len(shrunk)} pages have one body")

    # The stored page.

    def _refuse_strangers(self) -> None:
        """A few lines that have nothing of the stored page, unless the whole site is rewritten."""
        replacing = [arrival for arrival in self._accepted if arrival.stored]
        is_rewrite = self._is_most(len(replacing))
        is_abridged = self._is_most(sum(arrival.has_shrunk for arrival in replacing))
        for arrival in filter(self._is_stranger, replacing):
            if arrival.has_shrunk:
                is_suspect = not is_abridged
            else:
                is_suspect = not is_rewrite and _is_odd_edit(arrival)
            if is_suspect or arrival.comes_from_other_software:
                self._refuse([arrival], "it is a short text with nothing of the stored page")

    def _is_most(self, count: int) -> bool:
        return count > 1 and count * 2 > len(self._listing.visit.stored)

    def _is_stranger(self, arrival: Arrival) -> bool:
        if not arrival.is_short or self._is_recognised(arrival):
            return False
        # A listed page to which it leads is judged at its own address.
        return not (arrival.is_moved and arrival.key in self._listing.entries)

    # What the site says when it is asked.

    def _is_doubted(self, arrival: Arrival) -> bool:
        if self._is_titled(arrival) or arrival.kept_its_name or not arrival.wording.says_something:
            return False
        if self._listing.site.is_home(arrival.url) and self._has_other_pages(arrival):
            return False  # many hosts answer with the home page where they have no other
        return arrival.is_short or not arrival.resembles_stored

    def _has_other_pages(self, home: Arrival) -> bool:
        others = (arrival.wording != home.wording for arrival in self._accepted)
        return bool(self._unchanged) or any(others)

    def _like(self, notice: Wording, doubted: list[Arrival]) -> list[Arrival]:
        alike = [arrival for arrival in doubted if arrival.wording.is_like(notice)]
        return [arrival for arrival in alike if notice.is_like(arrival.wording)]

    async def _changes_each_time(self, arrival: Arrival) -> bool:
        again = await self._reader.text_again(arrival.asked)
        return bool(again) and not set(steady_words(arrival.text)) <= set(steady_words(again))


def _former_heading(arrival: Arrival) -> str:
    if arrival.sketch:
        return arrival.sketch.heading
    return arrival.stored.title if arrival.stored else ""


def _is_odd_edit(arrival: Arrival) -> bool:
    if arrival.sketch and arrival.sketch.size < STUB:
        return False
    if arrival.size > FEW_LINES or arrival.mentions_its_name:
        return False
    return not _has_code(arrival.text)


def _has_code(text: str) -> bool:
    """A notice may put an id in a block of code, but that is one line."""
    blocks = text.split("```")[1::2]
    return any(block.count("\n") > 2 for block in blocks)
