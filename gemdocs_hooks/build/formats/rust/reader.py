"""A crate's symbols, each under its shortest public path, with dots: `serde_json.Value.as_str`."""

from collections import deque
from collections.abc import Iterator

from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.doc_comments import summary_of
from gemdocs_hooks.build.formats.rust.crates import Budget, CrateReader
from gemdocs_hooks.build.formats.rust.docs import to_markdown
from gemdocs_hooks.build.formats.rust.items import (
    MACRO,
    SPACES,
    TYPE,
    Crate,
    Mention,
    RustItem,
    RustModule,
)
from gemdocs_hooks.build.formats.rust.names import Export, RustResolver
from gemdocs_hooks.core.symbols import Symbol

_STANDARD_CRATES = ("std", "core", "alloc", "proc_macro")


def read_symbols(request: SymbolRequest) -> Iterator[Symbol]:
    crates = _Crates(request)
    if crates.own:
        yield from _RustSymbols(crates, crates.own).symbols()


class _Crates:
    """The crate that was asked for, and the neighbours from which it re-exports."""

    def __init__(self, request: SymbolRequest) -> None:
        self._request = request
        self._budget = Budget()
        self._by_name: dict[tuple[Crate, str], Crate | None] = {}
        self._by_root: dict[object, Crate | None] = {}
        self.own = _with_impls(CrateReader(request.package, request, self._budget).read())

    def read(self, crate: Crate, name: str) -> Crate | None:
        if (crate, name) not in self._by_name and name not in _STANDARD_CRATES:
            package = self._request.neighbour(crate.package, name)
            if package and package.root not in self._by_root:
                reader = CrateReader(package, self._request, self._budget)
                self._by_root[package.root] = _with_impls(reader.read())
            self._by_name[crate, name] = self._by_root[package.root] if package else None
        return self.known(crate, name)

    def known(self, crate: Crate, name: str) -> Crate | None:
        return self._by_name.get((crate, name))


def _with_impls(crate: Crate | None) -> Crate | None:
    """Give each type what the crate's `impl` blocks add to it, wherever they stand."""
    resolver = RustResolver(lambda crate, name: None)
    for mention, holder in crate.impls if crate else []:
        if target := _type_at(resolver, mention):
            for name, member in holder.members.items():
                rival = target.members.get(name)
                if rival is None or rival.kind == "property" or not rival.attributes.doc:
                    target.members[name] = member
            target.trait_methods += holder.trait_methods
            target.bases += holder.bases
    return crate


def _type_at(resolver: RustResolver, mention: Mention) -> RustItem | None:
    """A module named `str` or `u8` does not hide the primitive type."""
    found = resolver.resolve(mention.module, mention.path, TYPE)
    return None if isinstance(found, RustModule) else found


class _RustSymbols:
    def __init__(self, crates: _Crates, crate: Crate) -> None:
        self._crate = crate
        self._exporting = RustResolver(crates.read)
        # The type of a result is not worth reading another crate for.
        self._mentioning = RustResolver(crates.known)
        self._symbols: dict[RustItem, Symbol] = {}
        self._owners: dict[RustItem, RustItem] = {}
        self._modules = deque([crate.root])
        self._preludes: deque[RustModule] = deque()
        self._hidden: list[tuple[Symbol, str, RustItem]] = []

    def symbols(self) -> Iterator[Symbol]:
        self._name(self._crate.root, self._crate.root.name, is_public=True)
        while self._modules or self._preludes:
            self._name_exports((self._modules or self._preludes).popleft())
        for owner, name, item in self._hidden:
            self._name_hidden(owner, name, item)
        for item, symbol in list(self._symbols.items()):
            if item.kind == "type" and not item.members:
                self._adopt(item, symbol)
        for item, symbol in self._symbols.items():
            self._link(item, symbol)
            yield symbol

    def _name(self, item: RustItem, name: str, is_public: bool) -> Symbol:
        symbol = self._symbols[item] = Symbol(name, item.kind)
        symbol.signature = item.signature
        symbol.file = item.file
        symbol.deprecation = item.attributes.deprecation
        symbol.is_public = is_public
        if is_public:
            symbol.doc = to_markdown(item.attributes, has_sections=item.kind == "module")
            symbol.summary = summary_of(symbol.doc)
        self._name_members(item, symbol)
        return symbol

    def _name_members(self, item: RustItem, symbol: Symbol) -> None:
        for name, member in item.members.items():
            if member not in self._symbols:
                self._owners[member] = item
                is_public = symbol.is_public and not member.attributes.is_hidden
                self._name(member, f"{symbol.name}.{name}", is_public)
            symbol.members[name] = self._symbols[member].name

    def _name_exports(self, module: RustModule) -> None:
        owner = self._symbols[module]
        exports = self._exporting.exports(module)
        owner.is_closed = module not in self._exporting.open_modules
        for name, space in sorted(exports, key=lambda key: SPACES.index(key[1])):
            export = exports[name, space]
            if owner.members.get(name):  # a function or macro beside a type or module of its name
                name += "!" if space == MACRO else "()"
            owner.members[name] = self._name_export(owner, name, export)

    def _name_export(self, owner: Symbol, name: str, export: Export) -> str:
        item = export.item
        if item is None or self._is_another_library(item, name, export):
            return ""
        if item in self._symbols:
            return self._symbols[item].name
        if export.is_hidden:
            self._hidden.append((owner, name, item))
            return ""
        if export.use:
            _add_words_of_use(item, export)
        if isinstance(item, RustModule):
            (self._preludes if name == "prelude" else self._modules).append(item)
        return self._name(item, f"{owner.name}.{name}", is_public=True).name

    def _is_another_library(self, item: RustItem, name: str, export: Export) -> bool:
        """`pub use http;` only saves a dependency. `pub use kiln_core;` is part of `kiln`."""
        if not isinstance(item, RustModule) or item.parent or item.crate is self._crate:
            return False
        is_inlined = export.use is not None and export.use.attributes.is_inlined
        is_part = item.name.partition("_")[0] == self._crate.root.name.partition("_")[0]
        return not (is_inlined or is_part)

    def _name_hidden(self, owner: Symbol, name: str, item: RustItem) -> None:
        """It may have been given a public name since."""
        if item not in self._symbols and not owner.members[name]:
            self._name(item, f"{owner.name}.{name}", is_public=False)
        if not owner.members[name]:
            owner.members[name] = self._symbols[item].name

    def _adopt(self, alias: RustItem, symbol: Symbol) -> None:
        """An alias is the only way to the members of a type with no public name."""
        target = _type_at(self._exporting, alias.bases[0]) if alias.bases else None
        if target and target not in self._symbols:
            self._name_members(target, symbol)

    def _link(self, item: RustItem, symbol: Symbol) -> None:
        bases = [self._symbols.get(found) for found in map(self._mentioned, item.bases) if found]
        symbol.bases = list(dict.fromkeys(base.name for base in bases if base))
        inherited = {name for base in bases if base for name in base.members}
        for name in set(item.trait_methods) - inherited:
            symbol.members.setdefault(name, "")
        if item.value_type:
            symbol.value_type = self._name_of_type(item.value_type, item)

    def _name_of_type(self, mention: Mention, item: RustItem) -> str:
        found = self._owners.get(item) if mention.path == ("Self",) else self._mentioned(mention)
        return self._symbols[found].name if found in self._symbols else ""

    def _mentioned(self, mention: Mention) -> RustItem | None:
        return _type_at(self._mentioning, mention)


def _add_words_of_use(item: RustItem, export: Export) -> None:
    """As rustdoc does, what stands above a `pub use` is shown with the item."""
    assert export.use
    said = export.use.attributes
    own = item.attributes = item.attributes.copy()
    if any(said.doc):
        own.doc = [*said.doc, "", *own.doc]
    own.deprecation = own.deprecation or said.deprecation
    own.features = said.features or own.features
