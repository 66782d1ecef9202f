"""Reads and rewrites the YAML files that hold settings. A rewrite keeps the user's comments."""

import io
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from gemdocs_hooks.build.settings import (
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

LARGEST_FILE = 1_000_000
Model = TypeVar("Model", bound=ProjectFile)


def user_settings() -> Settings:
    """What the file says, without this process's overrides."""
    path = Path(paths.settings_file())
    return validate(Settings, _parse(path), str(path))


def project_sources(root: str) -> dict[str, Source]:
    path = Path(root, paths.PROJECT_FILE)
    return validate(ProjectFile, _parse(path), str(path)).sources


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
    path = Path(project, paths.PROJECT_FILE) if project else Path(paths.settings_file())
    model = ProjectFile if project else Settings
    content, before = _parse(path), path.read_bytes() if path.exists() else b""
    validate(model, content, str(path))
    content.setdefault("format", SETTINGS_FORMAT)
    yield content
    validate(model, content, str(path))
    _yaml().dump(content, output := io.BytesIO())
    text = _with_lost_comments(before, output.getvalue()).replace(b"\r\n", b"\n")
    if project:
        path.parent.mkdir(exist_ok=True)
    mode = path.stat().st_mode if path.exists() else 0o644 if project else 0o600
    publish(path.resolve(), text.replace(b"\n", b"\r\n") if b"\r\n" in before else text, mode=mode)


def section(content: CommentedMap, key: str) -> Any:
    """The mapping under a key, which is added if it is missing or empty."""
    if not content.get(key):
        content[key] = CommentedMap()
    return content[key]


def forget(sources: CommentedMap, name: str) -> None:
    del sources[next(key for key in sources if str(key).lower() == name)]


def _with_lost_comments(before: bytes, after: bytes) -> bytes:
    """The parser drops the comment lines around a deleted key, and those of a file with no key."""
    kept = {line.strip() for line in after.splitlines()}
    lines = [line.strip() for line in before.removeprefix(BOM_UTF8).splitlines()]
    lost = [line + b"\n" for line in lines if line.startswith(b"#") and line not in kept]
    return b"".join(lost) + after


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _parse(path: Path) -> CommentedMap:
    if not path.exists():
        return CommentedMap()
    if not path.is_file() or path.stat().st_size > LARGEST_FILE:
        raise GemdocsError(f"{path} is not a file of at most {LARGEST_FILE:,} bytes.", "Fix it.")
    try:
        content = _yaml().load(path.read_bytes())
    except (YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        tabs = " YAML is indented with spaces, not tabs." if "'\\t'" in problem else ""
        raise GemdocsError(f"{place}: {problem}.{tabs}", "Correct the file.") from None
    if not isinstance(content, CommentedMap | None):
        raise GemdocsError(f"{path} must hold `key: value` lines.", "Correct the file.")
    return content or CommentedMap()


def validate(model: type[Model], content: dict[str, Any], origin: str) -> Model:
    if isinstance(found := content.get("format"), int) and found > SETTINGS_FORMAT:
        raise GemdocsError(
            f"{origin} is in format {found}, of a later gemdocs.", "Upgrade gemdocs."
        )
    try:
        return model.model_validate({k: v for k, v in content.items() if v is not None})
    except ValidationError as failure:
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    key = ".".join(str(part) for part in error["loc"] if part != "[key]")
    if error["type"] != "extra_forbidden":
        raise GemdocsError(f"{origin}: `{key}`: {error['msg']}.", "Correct it.")
    from rapidfuzz import fuzz, process

    nested = Source if error["loc"][0] == "sources" else Labels
    valid = (nested if len(error["loc"]) > 1 else model).model_fields
    [(nearest, _, _)] = process.extract(
        str(error["loc"][-1]), list(valid), scorer=fuzz.WRatio, processor=str.lower, limit=1
    )
    raise GemdocsError(f"{origin}: `{key}` is not a setting.", f"Did you mean `{nearest}`?")
