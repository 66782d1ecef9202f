"""A page's address and the slug of that address are one name."""

import re


def address_slug(address: str) -> str:
    """`https://geminicli.com/docs/cli/themes/` gives `geminicli-com-docs-cli-themes`."""
    address = re.sub(r"^\w+://(www\.)?|#.*", "", address.lower())
    slug = re.sub(r"[\W_]+", "-", address).strip("-")
    return re.sub(r"(-index)?(-(md-txt|mdx?|html?))?$", "", slug)
