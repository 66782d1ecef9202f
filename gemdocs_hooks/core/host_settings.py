"""Reads Gemini CLI's own settings as it does: which files count, and which of them wins."""

import os
import stat

from gemdocs_hooks.core import fastjson, paths

# Each file's content by its path, from the weakest to the strongest.
Layers = dict[str, dict[str, object]]
_ABSENT = object()


def layer_files(project: str) -> dict[str, str]:
    """Each layer's file by the layer's name, from the weakest to the strongest."""
    system, defaults = paths.system_settings()
    files = {"system defaults": defaults, "user": paths.gemini_home("settings.json")}
    own = os.path.join(project, ".gemini", "settings.json")
    if project and os.path.realpath(own) != os.path.realpath(files["user"]):
        files["project"] = own
    files["system"] = system
    return files


def is_loaded(layer: str, file: str) -> bool:
    """The host skips a system file that anyone but root could have changed."""
    return os.path.isfile(file) and (not layer.startswith("system") or _is_secure(file))


def layers_in_force(trusted_project: str) -> Layers:
    layers = {}
    for layer, file in layer_files(trusted_project).items():
        if is_loaded(layer, file):
            layers[file] = fastjson.read_object(file)
    return layers


def setting(layers: Layers, key: str) -> tuple[str, object]:
    """The file that decides a dotted key, and its value there. If none does: "" and None."""
    for file in reversed(layers):
        value = _value_in(layers[file], key)
        if value is not _ABSENT:
            return file, value
    return "", None


def switch(layers: Layers, key: str) -> tuple[str, bool | None]:
    """As `setting`, for a key that is on or off. The host takes the text "false" for off."""
    file, value = setting(layers, key)
    if value is None:
        return file, None
    if isinstance(value, str):
        return file, value.lower() not in ("false", "")
    return file, value != 0


def disabled_hooks(layers: Layers) -> dict[str, str]:
    """The file that switches each hook off, by the hook's name. The lists of all files count."""
    disabled = {}
    for file, content in layers.items():
        names = _value_in(content, "hooksConfig.disabled")
        for name in names if isinstance(names, list) else [names]:
            if isinstance(name, str):
                disabled[name] = file
    return disabled


def _value_in(content: dict[str, object], key: str) -> object:
    value: object = content
    for name in key.split("."):
        if not isinstance(value, dict):
            return None  # it has replaced whatever the weaker files had here
        if name not in value:
            return _ABSENT
        value = value[name]
    return _expanded(value)


def _expanded(value: object) -> object:
    """With `$NAME`, `${NAME}` and `${NAME:-default}` replaced."""
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    if not isinstance(value, str) or "$" not in value:
        return value
    import re

    def replacement(use: re.Match[str]) -> str:
        name = use[1] or use[2]
        if use[3] is not None:
            return os.environ.get(name) or use[3]
        return os.environ.get(name, use[0])

    return re.sub(r"\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})", replacement, value, flags=re.ASCII)


def _is_secure(file: str) -> bool:
    """Root owns the file, every link to it and every folder above it, and alone may write them."""
    if os.name == "nt":
        return True  # there the host reads access lists, which a hook has no time for
    for path in (file, os.path.realpath(file)):
        for place in (path, *ancestors(path)):
            status = os.stat(place)
            is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
            if is_shared or status.st_uid != 0 or os.lstat(place).st_uid != 0:
                return False
    return True


def ancestors(path: str) -> list[str]:
    """The folders above a path, the nearest first."""
    folders = []
    while path != os.path.dirname(path):
        path = os.path.dirname(path)
        folders.append(path)
    return folders
