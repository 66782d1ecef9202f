"""Settings, mutes and the user's own labels. A change shows at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import open_index
from gemdocs_hooks.api.locking import writing
from gemdocs_hooks.api.messages import one_or_more, unknown
from gemdocs_hooks.api.pages import (
    Document,
    find_page,
    look_for_page,
    page_id,
    records_named,
    resolve_doc_id,
)
from gemdocs_hooks.api.syncing import apply_settings
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.search.index import Index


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
    from gemdocs_hooks.build.config import settings_file
    from gemdocs_hooks.build.origins.base import shown
    from gemdocs_hooks.setup.launcher import choose_state_folder

    choose_state_folder()
    saved, file = settings_file.user_settings(), paths.settings_file()
    origins = dict.fromkeys(saved.model_fields_set, file)
    origins |= {name: f"GEMDOCS_{name.upper()}" for name in settings_file.overrides()}
    values = settings_file.with_overrides(saved).model_dump(exclude={"format"})
    values["cli_docs_url"] = shown(values["cli_docs_url"])
    for source in values["sources"].values():
        source["location"] = shown(source["location"])
    return Config(
        file, [Setting(n, value, origins.get(n, "default")) for n, value in values.items()]
    )


def set_config(name: str, value: object) -> None:
    """Write one setting to the file. Text is read as its `GEMDOCS_*` variable would be."""
    from gemdocs_hooks.build.config import settings_file
    from gemdocs_hooks.build.config.settings import OVERRIDABLE, Settings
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
    from gemdocs_hooks.build.config import settings_file

    with writing():
        with open_index() as index, settings_file.editing() as content:
            name = _source_or_page(index, target)
            muted = settings_file.written_list(content, "muted")
            if not any(_names(index, written, name) for written in muted):
                muted.append(name)
        apply_settings()
        return settings_file.user_settings().muted


def unmute(target: str) -> list[str]:
    """Undo `mute`. Gives all that is still muted."""
    from gemdocs_hooks.build.config import settings_file

    with writing():
        with open_index() as index, settings_file.editing() as content:
            muted = settings_file.written_list(content, "muted")
            name = target if target in muted else _source_or_page(index, target)
            if not (found := [written for written in muted if _names(index, written, name)]):
                raise GemdocsError(f"{name} is not muted.", f"See {paths.command('mute')}.")
            for written in found:
                muted.remove(written)
        apply_settings()
        return settings_file.user_settings().muted


def label_page(
    id: str,
    *,
    tags: Sequence[str] = (),
    keywords: Sequence[str] = (),
    aliases: Sequence[str] = (),
    remove: bool = False,
) -> Document:
    """Give a page your own tags, keywords or other ids, or `remove` them. Refreshes keep them."""
    from gemdocs_hooks.build.config import settings_file

    kinds = {
        "tags": one_or_more(tags),
        "keywords": one_or_more(keywords),
        "aliases": one_or_more(aliases),
    }
    with writing():
        with open_index() as index, settings_file.editing() as content:
            source, number = find_page(index, id)
            id = page_id(source, source.page(number))
            pages = settings_file.mapping_under(content, "pages")
            if remove:  # a page that has moved has labels under its old ids too
                keys = [key for key in pages if _names(index, key, id)]
            else:
                _refuse_taken(index, kinds["aliases"], id)
                keys = [id]
            for key in keys:
                labels = settings_file.mapping_under(pages, key)
                for kind in filter(kinds.get, kinds):
                    _edit_list(settings_file.written_list(labels, kind), kinds[kind], remove)
        apply_settings()
    return resolve_doc_id(id)


def _refuse_taken(index: "Index", aliases: list[str], id: str) -> None:
    for alias in aliases:
        if (owner := _page_named(index, alias)) not in ("", id):
            raise GemdocsError(f"{alias!r} names {owner} already.", "Choose another alias.")


def _edit_list(items: list[object], given: list[str], remove: bool) -> None:
    for label in filter(None, map(str.strip, given)):
        found = [item for item in items if str(item).lower() == label.lower()]
        if remove and found:
            items.remove(found[0])
        elif not remove and not found:
            items.append(label)


def _source_or_page(index: "Index", target: str) -> str:
    for record in records_named(index, target):
        return record["name"]
    names = [*(record["name"] for record in index.records()), *index.notices]
    if target.lower() in names:
        return target.lower()
    if "/" not in target and not _page_named(index, target):
        raise unknown("source", target, names, "sources")
    source, number = find_page(index, target)
    return page_id(source, source.page(number))


def _names(index: "Index", written: object, name: str) -> bool:
    """Whether a line of the settings stands for this source or page, perhaps by an old id."""
    text = str(written)
    return name in (text, _page_named(index, text) if "/" in text else text.lower())


def _page_named(index: "Index", id: str) -> str:
    found = look_for_page(index, id)
    return page_id(found[0], found[0].page(found[1])) if found else ""
