"""What a path means in a module, and which names a module offers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from gemdocs_hooks.build.formats.rust.items import (
    SPACES,
    TYPE,
    VALUE,
    Crate,
    Key,
    RustItem,
    RustModule,
    RustPath,
    Use,
)

MAX_HOPS = 60


class Export(NamedTuple):
    item: RustItem | None
    """None for what comes from a crate that cannot be read."""
    use: Use | None = None

    @property
    def is_hidden(self) -> bool:
        if self.use and (self.use.attributes.is_hidden or self.use.attributes.is_inlined):
            return self.use.attributes.is_hidden
        return self.item is not None and self.item.attributes.is_hidden


class RustResolver:
    def __init__(self, neighbour: Callable[[Crate, str], Crate | None]) -> None:
        self._neighbour = neighbour
        self._exports: dict[RustModule, dict[Key, Export]] = {}
        self._found: dict[tuple[RustModule, Key], RustItem | None] = {}
        self._answers: dict[tuple[RustModule, RustPath, str], RustItem | None] = {}
        self._hops = 0
        self.open_modules: set[RustModule] = set()
        """Those that may offer more than `exports` gives."""

    def resolve(self, module: RustModule, path: RustPath, space: str) -> RustItem | None:
        question = (module, path, space)
        if question not in self._answers:
            # A look-up that met itself on the way found too little to be kept for the next one.
            self._found = {}
            self._answers[question] = self._follow(module, path, space)
        return self._answers[question]

    def _follow(self, module: RustModule, path: RustPath, space: str) -> RustItem | None:
        if not path or self._hops > MAX_HOPS:
            return None
        self._hops += 1
        found = self._first(module, path, space if len(path) == 1 else TYPE)
        rest = path[1:] if path[0] else path[2:]
        for at, name in enumerate(rest, 1):
            if found:
                found = self._inside(found, name, space if at == len(rest) else TYPE)
        self._hops -= 1
        return found

    def exports(self, module: RustModule) -> dict[Key, Export]:
        """What it declares comes first, then what it names in a `pub use`, then its globs."""
        if module not in self._exports:
            exports = self._exports[module] = {}
            for key, item in module.items.items():
                if item.is_public:
                    exports[key] = Export(item)
            for key, export in [*self._named_exports(module), *self._glob_exports(module)]:
                if key not in exports or exports[key].item is None:
                    exports[key] = export
            if not module.is_complete:
                self.open_modules.add(module)
        return self._exports[module]

    def _named_exports(self, module: RustModule) -> Iterator[tuple[Key, Export]]:
        for name, uses in module.uses.items():
            for use in uses:
                if use.is_public:
                    yield from self._exports_of_use(module, name, use)

    def _exports_of_use(self, module: RustModule, name: str, use: Use) -> list[tuple[Key, Export]]:
        exports = []
        for space in SPACES:
            item = self.resolve(module, use.path, space)
            if item and item.is_public:
                exports.append(((name, space), Export(item, use)))
        return exports or [((name, TYPE), Export(None, use))]

    def _glob_exports(self, module: RustModule) -> Iterator[tuple[Key, Export]]:
        for use in module.globs:
            if not use.is_public:
                continue
            target = self.resolve(module, use.path, TYPE)
            if isinstance(target, RustModule) and self._hops < MAX_HOPS:
                yield from self._exports_through(target, use)
            elif target:
                yield from (((name, VALUE), Export(item)) for name, item in target.members.items())
            if target is None or target in self.open_modules:
                self.open_modules.add(module)

    def _exports_through(self, target: RustModule, glob: Use) -> list[tuple[Key, Export]]:
        self._hops += 1
        exports = list(self.exports(target).items())
        self._hops -= 1
        if glob.attributes.is_hidden:
            return [(key, Export(export.item, glob)) for key, export in exports]
        return exports

    def _first(self, module: RustModule, path: RustPath, space: str) -> RustItem | None:
        """A path starts with a keyword, a name in scope, a crate or, as in 2015, at the root."""
        name = path[0]
        root = module.crate.root
        if name in ("crate", "self", "super"):
            return {"crate": root, "self": module, "super": module.parent}[name]
        if not name:
            name = "".join(path[1:2])
            return self._crate(module, name) or self._look_up(root, (name, space))
        found = self._look_up(module, (name, space))
        if found is None and space == TYPE:
            return self._crate(module, name) or self._look_up(root, (name, space))
        return found

    def _crate(self, module: RustModule, name: str) -> RustModule | None:
        crate = self._neighbour(module.crate, name)
        return crate.root if crate else None

    def _inside(self, owner: RustItem, name: str, space: str) -> RustItem | None:
        if not isinstance(owner, RustModule):
            return owner.members.get(name) if space == VALUE else None
        return owner.parent if name == "super" else self._look_up(owner, (name, space))

    def _look_up(self, module: RustModule, key: Key) -> RustItem | None:
        if key in module.items:
            return module.items[key]
        if (module, key) not in self._found and self._hops <= MAX_HOPS:
            self._found[module, key] = None
            self._hops += 1
            self._found[module, key] = self._imported(module, key)
            self._hops -= 1
        return self._found.get((module, key))

    def _imported(self, module: RustModule, key: Key) -> RustItem | None:
        name, space = key
        for use in module.uses.get(name, []):
            if found := self._follow(module, use.path, space):
                return found
        for glob in module.globs:
            # Without this, `use clay::*` would be searched for `clay`.
            target = None if glob.path[:1] == (name,) else self._follow(module, glob.path, TYPE)
            if target and (found := self._inside(target, name, space)):
                return found
        return None
