"""How a sync tells its caller how far it has got."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Is told a source's name, the pages done, and the pages in all."""
