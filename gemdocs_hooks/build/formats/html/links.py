"""Where a page's links lead."""

from urllib.parse import quote, urljoin

from gemdocs_hooks.build.formats.html.elements import Element
from gemdocs_hooks.build.pages.limits import Growth
from gemdocs_hooks.build.pages.notation import LONGEST_ADDRESS, is_worth_keeping
from gemdocs_hooks.core.safety import without_passwords

_SAFE_IN_MARKDOWN = "%/:?#=&@+,;~!$'"


class Links:
    def __init__(self, document: Element, url: str, growth: Growth) -> None:
        base = document.find(".//base[@href]")
        self._base = without_passwords(url)
        if base is not None:
            self._base = _joined(self._base, base.get("href", "")[:LONGEST_ADDRESS]) or self._base
        self._growth = growth

    def address(self, written: str) -> str:
        """Empty for a link within the page, and for one that leads to no page."""
        written = written.strip()
        if written.startswith("#") or not is_worth_keeping(written):
            return ""
        address = quote(_joined(self._base, written), safe=_SAFE_IN_MARKDOWN)
        self._growth.add(max(0, len(address) - len(written)))
        return address if is_worth_keeping(address) else ""


def _joined(base: str, written: str) -> str:
    try:
        return urljoin(base, written.strip())
    except ValueError:
        return ""
