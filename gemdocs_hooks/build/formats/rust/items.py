"""What a crate declares, before any name is resolved."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.formats.rust.attributes import Attributes

# One name may mean a type or module, a value and a macro at once.
TYPE = "type"
VALUE = "value"
MACRO = "macro"
SPACES = (TYPE, VALUE, MACRO)

RustPath = tuple[str, ...]
Key = tuple[str, str]
"""A name and its space."""


class Mention(NamedTuple):
    """A type or trait, as a module writes it."""

    module: "RustModule"
    path: RustPath


@dataclass(eq=False, slots=True)
class RustItem:
    name: str
    kind: str
    """As in `Symbol`."""
    signature: str
    attributes: Attributes
    file: str
    is_public: bool
    members: dict[str, "RustItem"] = field(default_factory=dict)
    trait_methods: list[str] = field(default_factory=list)
    """Those that it implements without a word of its own."""
    bases: list[Mention] = field(default_factory=list)
    """Its traits, and what it is an alias of or dereferences to."""
    value_type: Mention | None = None


class Use(NamedTuple):
    path: RustPath
    is_public: bool
    attributes: Attributes


class Impl(NamedTuple):
    target: Mention
    holder: RustItem
    """Has the members and bases that the target gains."""


@dataclass(eq=False)
class Crate:
    package: Package
    root: "RustModule" = field(init=False)
    impls: list[Impl] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class RustModule(RustItem):
    crate: Crate = field(kw_only=True)
    parent: "RustModule | None" = None
    items: dict[Key, RustItem] = field(default_factory=dict)
    uses: dict[str, list[Use]] = field(default_factory=dict)
    globs: list[Use] = field(default_factory=list)
    is_complete: bool = True
    """False if a macro or an unread file may add to it."""

    def declare(self, item: RustItem, space: str) -> None:
        """Of several declarations under different `cfg`, the one that says most is kept."""
        rival = self.items.get((item.name, space))
        if isinstance(rival, RustModule):
            self.is_complete = False  # the one that is dropped may have had other names
        if rival is None or _merit(item) > _merit(rival):
            self.items[item.name, space] = item


def _merit(item: RustItem) -> tuple[bool, bool, bool]:
    return item.is_public, not item.attributes.is_hidden, any(item.attributes.doc)
