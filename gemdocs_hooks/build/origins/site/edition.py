"""The right pages of a site: one language, one version, no blog and no generated listings."""

from gemdocs_hooks.build.origins.editions import one_edition
from gemdocs_hooks.build.origins.site.listing import Listed, Listing


def right_pages(listing: Listing, entries: dict[str, Listed]) -> dict[str, Listed]:
    """The entries to keep. The listing counts the others, in place of any earlier count."""
    places = {key: _place(listing, entry) for key, entry in entries.items()}
    spared = {places[key] for key, entry in entries.items() if _is_spared(listing, entry)}
    chosen, listing.left_out = one_edition(places.values())
    exceptions = spared.difference(chosen)
    if exceptions:  # counted again, so that what stays is not reported as left out
        _, listing.left_out = one_edition(set(places.values()) - exceptions)
    kept = spared.union(chosen)
    for key, entry in entries.items():
        if places[key] not in kept:
            listing.pass_over(entry)
    return {key: entry for key, entry in entries.items() if places[key] in kept}


def _place(listing: Listing, entry: Listed) -> str:
    """Its path with the leading `docs/` that an id lacks, since `/fr/docs/a` repeats `/docs/a`."""
    return listing.site.names(entry.url)[1] if entry.addressed else entry.path


def _is_spared(listing: Listing, entry: Listed) -> bool:
    visit = listing.visit
    if visit.source.include:
        return listing.is_wanted(entry)
    return entry.path in visit.kept
