"""The user's settings file and a project's: read, validated and edited."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from ruamel.yaml.comments import CommentedMap

from gemdocs_hooks.build.config import yaml_file
from gemdocs_hooks.build.config.settings import (
    OVERRIDABLE,
    SETTINGS_FORMAT,
    Labels,
    ProjectFile,
    Settings,
    Source,
)
from gemdocs_hooks.core import paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import publish
from gemdocs_hooks.core.manifest import parse_value

Model = TypeVar("Model", bound=ProjectFile)
_PLAINER = dict.fromkeys(("model_type", "dict_type"), "It should hold indented `key: value` lines")


def file_of(project: str) -> Path:
    """A project's file, or else the user's."""
    return Path(project, paths.PROJECT_FILE) if project else Path(paths.settings_file())


def user_settings() -> Settings:
    """What the file says, without this process's overrides."""
    return _load(Settings, file_of(""))


def project_sources(root: str) -> dict[str, Source]:
    return _load(ProjectFile, file_of(root)).sources


def sources_of(project: str) -> dict[str, Source]:
    return project_sources(project) if project else user_settings().sources


def _load(model: type[Model], path: Path) -> Model:
    return validate(model, yaml_file.parse(yaml_file.read(path), path), str(path))


def overrides() -> dict[str, object]:
    return {
        name: parse_value(variable, text, Settings.model_fields[name].default)
        for name in OVERRIDABLE
        if (text := os.environ.get(variable := f"GEMDOCS_{name.upper()}"))
    }


def with_overrides(settings: Settings) -> Settings:
    return validate(Settings, dict(settings) | overrides(), "The GEMDOCS_* variables")


@contextmanager
def editing(project: str = "") -> Iterator[CommentedMap]:
    """Yield the content of a project's file, or else the user's, and save it if it is valid."""
    path, model = file_of(project), ProjectFile if project else Settings
    if project and not path.resolve().is_relative_to(project):
        raise GemdocsError(f"{path} is a link that leads out of the project.", "Edit it by hand.")
    content = yaml_file.parse(before := yaml_file.read(path), path)
    validate(model, content, str(path))
    content.setdefault("format", SETTINGS_FORMAT)
    yield content
    validate(model, content, str(path))
    text = yaml_file.rewritten(before, content, path)
    if project:
        path.parent.mkdir(exist_ok=True)
    mode = path.stat().st_mode if path.exists() else 0o644 if project else 0o600
    publish(path.resolve(), text, mode=mode)


def mapping_under(content: CommentedMap, key: str) -> Any:
    """The mapping under a key, which is added if it is missing or empty."""
    if not content.get(key):
        content[key] = CommentedMap()
    return content[key]


def written_name(sources: CommentedMap, name: str) -> Any:
    """A source's key as the file has it, which may be in capitals, or a number."""
    return next((key for key in sources if str(key).lower() == name), name)


def written_list(content: CommentedMap, key: str) -> list[Any]:
    """The list under a key, to edit in place, so that the comments on its items stay."""
    if not isinstance(items := content.get(key), list):
        items = content[key] = [items] if items else []
    return items


def validate(model: type[Model], content: dict[str, Any], origin: str) -> Model:
    if isinstance(found := content.get("format"), int) and found > SETTINGS_FORMAT:
        raise GemdocsError(
            f"{origin} is in format {found}, of a later gemdocs.", "Upgrade gemdocs."
        )
    try:
        return model.model_validate(content)
    except ValidationError as failure:
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    key = ".".join(str(part) for part in error["loc"] if part != "[key]")
    if error["type"] != "extra_forbidden":
        problem = _PLAINER.get(error["type"], error["msg"].removeprefix("Value error, "))
        raise GemdocsError(f"{origin}: `{key[:200]}`: {problem}.", "Correct it.")
    from rapidfuzz import fuzz, process

    nested = Source if error["loc"][0] == "sources" else Labels
    valid = (nested if len(error["loc"]) > 1 else model).model_fields
    [(nearest, _, _)] = process.extract(
        str(error["loc"][-1]), list(valid), scorer=fuzz.WRatio, processor=str.lower, limit=1
    )
    raise GemdocsError(f"{origin}: `{key}` is not a setting.", f"Did you mean `{nearest}`?")
