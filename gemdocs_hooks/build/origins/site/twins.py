"""Finds out how a site names the Markdown twins of its HTML pages."""

import httpx

from gemdocs_hooks.build.origins.site import addresses
from gemdocs_hooks.build.origins.site.listing import Listed
from gemdocs_hooks.build.origins.site.page_fetching import PageReader, missing_neighbour
from gemdocs_hooks.build.origins.site.steady_text import Wording


async def learn_form(reader: PageReader, entries: list[Listed]) -> str:
    """One of `TWIN_FORMS`, or "" if the site has no twins. One page stands for all."""
    plain = [entry.url for entry in entries if not addresses.is_twin(entry.url)]
    # Several forms give the home page the same twin.
    plain = [url for url in plain if addresses.last_segment(url)] or plain
    if not plain:
        return ""
    sample = plain[len(plain) // 2]
    tried = set()
    for form in addresses.TWIN_FORMS:
        twin = addresses.twin(sample, form)
        if twin not in tried and await _exists(reader, twin):
            return form
        tried.add(twin)
    return ""


async def _exists(reader: PageReader, twin: httpx.URL) -> bool:
    text = await reader.text_at(twin)
    if not text.strip():
        return False
    missing = missing_neighbour(twin)
    anywhere = await reader.text_at(missing)
    return not anywhere or Wording.of(text, twin) != Wording.of(anywhere, missing)
