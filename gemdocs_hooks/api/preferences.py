"""Settings, mutes and the user's own labels. A change shows at once."""

from collections.abc import Sequence
from dataclasses import dataclass

from gemdocs_hooks.api.access import open_index, unknown, writing
from gemdocs_hooks.api.pages import Document, find_page, resolve_doc_id
from gemdocs_hooks.api.syncing import apply_settings
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError


@dataclass(frozen=True)
class Setting:
    """`origin` is "default", the settings file, or the variable that overrides both."""

    name: str
    value: object
    origin: str


@dataclass(frozen=True)
class Config:
    """Where the settings file is, and every value in force."""

    file: str
    settings: list[Setting]


def get_config() -> Config:
    """Each setting's value, and where it came from."""
    from gemdocs_hooks.build import settings_file
    from gemdocs_hooks.core import fastjson
    from gemdocs_hooks.core.safety import without_passwords
    from gemdocs_hooks.setup.launcher import choose_state_folder

    choose_state_folder()
    saved, file = settings_file.user_settings(), paths.settings_file()
    origins = dict.fromkeys(saved.model_fields_set, file)
    origins |= {name: f"GEMDOCS_{name.upper()}" for name in settings_file.overrides()}
    shown = settings_file.with_overrides(saved).model_dump(exclude={"format"})
    shown = fastjson.loads(without_passwords(fastjson.dumps(shown)))
    return Config(
        file, [Setting(n, value, origins.get(n, "default")) for n, value in shown.items()]
    )


def set_config(name: str, value: object) -> None:
    """Write one setting to the file. Text is read as its `GEMDOCS_*` variable would be."""
    from gemdocs_hooks.build import settings_file
    from gemdocs_hooks.build.settings import OVERRIDABLE, Settings
    from gemdocs_hooks.core.manifest import parse_value

    if name not in OVERRIDABLE:
        raise unknown("setting", name, OVERRIDABLE, "config")
    if isinstance(value, str):
        value = parse_value(name, value, Settings.model_fields[name].default)
    with writing():
        with settings_file.editing() as content:
            content[name] = value
        apply_settings()


def mute(target: str) -> list[str]:
    """Keep the hooks from adding a source or a page. Gives all that is muted."""
    with writing():
        name = _source_or_page(target)
        return _set_muted([*dict.fromkeys([*_muted(), name])])


def unmute(target: str) -> list[str]:
    """Undo `mute`. Gives all that is still muted."""
    with writing():
        muted = _muted()
        if (name := target if target in muted else _source_or_page(target)) not in muted:
            raise GemdocsError(f"{name} is not muted.", f"See {paths.command('mute')}.")
        return _set_muted([other for other in muted if other != name])


def label_page(
    id: str,
    *,
    tags: Sequence[str] = (),
    keywords: Sequence[str] = (),
    aliases: Sequence[str] = (),
    remove: bool = False,
) -> Document:
    """Give a page your own tags, keywords or other ids, or `remove` them. Refreshes keep them."""
    from gemdocs_hooks.build import settings_file

    with writing():
        id = resolve_doc_id(id).id
        with settings_file.editing() as content:
            labels = settings_file.section(settings_file.section(content, "pages"), id)
            for kind, given in ("tags", tags), ("keywords", keywords), ("aliases", aliases):
                _edit_list(labels, kind, given, remove)
        apply_settings()
    return resolve_doc_id(id)


def _edit_list(content: dict[str, list[str]], key: str, given: Sequence[str], remove: bool) -> None:
    """In place, so that the comments on the other items stay."""
    for item in given:
        items = content[key] = content.get(key) or []
        if remove and item in items:
            items.remove(item)
        elif not remove and item not in items:
            items.append(item)


def _source_or_page(target: str) -> str:
    with open_index() as index:
        if target.lower() in [entry["name"] for entry in index.entries]:
            return target.lower()
        source, number = find_page(index, target)
        return f"{source.name}/{source.page(number)['path']}"


def _muted() -> list[str]:
    from gemdocs_hooks.build.settings_file import user_settings

    return user_settings().muted


def _set_muted(muted: list[str]) -> list[str]:
    from gemdocs_hooks.build.settings_file import editing

    with editing() as content:
        _edit_list(content, "muted", [name for name in _muted() if name not in muted], remove=True)
        _edit_list(content, "muted", muted, remove=False)
    apply_settings()
    return muted
