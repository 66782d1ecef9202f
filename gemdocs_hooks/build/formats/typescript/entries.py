"""The modules that a package offers, and the names under which their exports are known."""

import re
from collections import deque
from collections.abc import Iterator

from gemdocs_hooks.build.formats.typescript.linking import Linker
from gemdocs_hooks.build.formats.typescript.naming import Naming
from gemdocs_hooks.build.formats.typescript.packages import PackageFiles
from gemdocs_hooks.build.formats.typescript.program import Program
from gemdocs_hooks.build.formats.typescript.scopes import CLASSES, DeclarationScope, Entity
from gemdocs_hooks.code.typescript.exports import split_import_path

_MADE_UP_NAME = re.compile(r"_*default(\$\d+|_\d+)?|_\w*|\w{1,2}")


def declaring_package(program: Program, name: str) -> PackageFiles:
    """The package itself, or its `@types` if it has no declarations of its own."""
    home = program.home
    if home.declarations("."):
        return home
    return program.types_package(home, name) or home


def entry_modules(program: Program, package: PackageFiles, name: str) -> dict[str, Entity]:
    """By import path, with the one that should name a shared export first."""
    modules = _file_modules(program, package, name)
    if name in modules and _is_script(modules[name]) and name not in program.ambient:
        # All that it declares is global, or modules of other names, as in @types/node.
        return dict(_ambient_modules(program, package)) | {name: program.globals}
    for path, module in _ambient_modules(program, package):
        if split_import_path(path)[0] == name:
            modules[path] = module
    return modules


def name_exports(linker: Linker, naming: Naming, modules: dict[str, Entity]) -> None:
    """Breadth first, so that `zod.string` wins over `zod.z.string`."""
    namespaces: deque[tuple[str, Entity]] = deque()
    for path, module in modules.items():
        # Two paths to one file are two symbols, with the same members.
        own = (
            Entity(path, module.declarations, module.bodies) if module in naming.places else module
        )
        modules[path] = own
        naming.exported(own, path)
    for path, module in modules.items():
        _name_module_value(linker, naming, path, module)
        namespaces += _name_members(linker, naming, path, module)
        _name_default(linker, naming, path, module)
    while namespaces:
        namespaces += _name_members(linker, naming, *namespaces.popleft())
    for path, module in modules.items():
        _lend_members(linker, naming, path, module)


def _file_modules(program: Program, package: PackageFiles, name: str) -> dict[str, Entity]:
    modules = {}
    is_typed = bool(package.declarations("."))
    for subpath in package.entry_subpaths():
        files = package.declarations(subpath)
        if not files and not is_typed:
            files = [package.script(subpath)]
        module = _entry_module(program, package, files) if files else None
        if module:
            modules[name + subpath[1:]] = module
    return modules


def _entry_module(program: Program, package: PackageFiles, files: list[str]) -> Entity | None:
    modules = [program.module(package, name) for name in files]
    main = modules[0]
    if main and modules[1:]:
        # What only browsers get is not missing.
        file = main.bodies[0].file
        extra = modules[1].bodies if modules[1] else [DeclarationScope(file, is_open=True)]
        return Entity(main.name, bodies=main.bodies + extra)
    return main


def _is_script(module: Entity) -> bool:
    scope = module.bodies[0]
    return not (scope.is_module or scope.file.is_javascript)


def _ambient_modules(program: Program, package: PackageFiles) -> Iterator[tuple[str, Entity]]:
    for path in sorted(program.ambient, key=lambda path: (len(path), path)):
        module = program.ambient[path]
        if "*" not in path and module.bodies[0].file.package is package:
            yield path, module


def _name_members(
    linker: Linker, naming: Naming, prefix: str, owner: Entity
) -> list[tuple[str, Entity]]:
    """Gives the namespaces among them."""
    exported = []
    for name, way in linker.exports(owner).names.items():
        entity = linker.follow(way)
        if entity and name != "default":
            exported.append((name, entity))
    # Of `Camera`, `CameraIcon` and `LucideCamera`, the one that it is declared by.
    exported.sort(key=lambda pair: pair[0] != pair[1].name)
    namespaces = []
    for name, entity in exported:
        if entity not in naming.places:
            place = naming.exported(entity, f"{prefix}.{name}")
            if entity.bodies:
                namespaces.append((place.name, entity))
    return namespaces


def _name_module_value(linker: Linker, naming: Naming, path: str, module: Entity) -> None:
    """What `export =` names is the module itself, though a class keeps a name for its instances."""
    entity = linker.assigned(module)
    if entity is None:
        return
    if entity.is_a(CLASSES):
        naming.exported(entity, f"{path}.{_usual_name(path, entity)}")
    else:
        naming.inner(entity, 0, path)


def _name_default(linker: Linker, naming: Naming, path: str, module: Entity) -> None:
    entity = linker.follow(linker.exports(module).names.get("default"))
    if entity and entity not in naming.places:
        naming.exported(entity, f"{path}.{_usual_name(path, entity)}")
        _name_members(linker, naming, path, entity)


def _lend_members(linker: Linker, naming: Naming, path: str, module: Entity) -> None:
    """People write `lodash.map`, not `lodash.LoDashStatic.map`."""
    value = linker.assigned(module) or linker.follow(linker.exports(module).names.get("default"))
    holder = linker.type_of_variable(value) if value else None
    if holder is None or holder.is_a(CLASSES):
        return
    place = naming.inner(holder, 0, path)
    if place.prefix == place.name and not path.count("/") > path.count("@"):
        place.prefix = path


def _usual_name(path: str, entity: Entity) -> str:
    """What people call a default export: its own name, or else the last part of its path."""
    if entity.declarations and not _MADE_UP_NAME.fullmatch(entity.name):
        return entity.name.partition("$")[0] or entity.name
    last = path.rpartition("/")[2].rpartition(":")[2]
    return re.sub(r"\W+(\w?)", lambda found: found[1].upper(), last) or "default"
