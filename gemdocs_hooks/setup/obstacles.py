"""Each way in which Gemini CLI, started in a folder, would not run our hooks."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gemdocs_hooks.core import fastjson, host_settings, paths, trust
from gemdocs_hooks.core.host_settings import Layers
from gemdocs_hooks.setup import extension
from gemdocs_hooks.setup.finding import Finding, advice_to_run

HOOK_NAMES = ("gemdocs-prompt", "gemdocs-guard", "gemdocs-tools", "gemdocs-refresh")
_CONTAINERS = ("docker", "podman", "runsc", "lxc")
_HOME_LINE = re.compile(r"^\s*(?:export\s+)?GEMINI_CLI_HOME\s*(?:=|: )[ \t]*([^#\r\n]*)", re.M)
_TRUST_LEVELS = ("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")


def examine_hooks(cwd: str) -> list[Finding]:
    """There is an "ok" only where nothing fails."""
    is_trusted = trust.is_trusted(cwd)
    layers = host_settings.layers_in_force(cwd if is_trusted else "")
    findings = [
        _registration(cwd, layers, is_trusted),
        *_files_that_stop_the_cli(cwd),
        *_switches(layers),
        *_surroundings(layers),
    ]
    if is_trusted:
        findings += _other_home(cwd, layers)
    if any(finding.status == "fail" for finding in findings):
        return [finding for finding in findings if finding.status != "ok"]
    return findings


def _failure(detail: str, remedy: str) -> Finding:
    return Finding("hooks", "fail", detail, remedy)


def _registration(cwd: str, layers: Layers, is_trusted: bool) -> Finding:
    """The hooks come from the extension, or from a settings file into which they were pasted."""
    pasted = _pasted_into(host_settings.layers_in_force(cwd))
    obstacle = _extension_obstacle(cwd, layers)
    if pasted and obstacle and not is_trusted:
        detail = f"They are in {pasted}, and the CLI runs none from there in an untrusted folder."
        return _failure(detail, f"Trust it with /permissions, or run {paths.command('install')}.")
    if pasted and obstacle:
        return Finding("hooks", "ok", f"They run from {pasted}")
    if obstacle:
        return obstacle
    if pasted:
        return Finding("hooks", "warn", f"They are in {pasted} too.", "Delete them from there.")
    return _version_of_the_extension()


def _pasted_into(layers: Layers) -> str:
    for file, content in layers.items():
        hooks = content.get("hooks")
        if isinstance(hooks, dict) and "hook gemdocs-prompt" in str(hooks.get("BeforeAgent")):
            return file
    return ""


def _version_of_the_extension() -> Finding:
    copy = extension.running_copy() or extension.folder()
    theirs = extension.version(copy)
    ours = extension.version(Path(paths.shipped()))
    if theirs == ours:
        return Finding("hooks", "ok", f"They run from {copy}")
    remedy = f"Run {paths.command('install')} or `gemini extensions update gemdocs`."
    return Finding("hooks", "warn", f"They run from {copy}, which is {theirs}, not {ours}.", remedy)


def _extension_obstacle(cwd: str, layers: Layers) -> Finding | None:
    copy = extension.running_copy()
    if not copy:
        return _failure("The extension is not installed.", advice_to_run("install"))
    if not extension.is_enabled(cwd):
        remedy = "Run `gemini extensions enable gemdocs`, with `--scope workspace` if need be."
        return _failure("The extension is disabled in this folder.", remedy)
    return _forbidden_source(layers) or _damage_to(copy) or _second_copy()


def _forbidden_source(layers: Layers) -> Finding | None:
    record = extension.host_record()
    file, patterns = host_settings.setting(layers, "security.allowedExtensions")
    if isinstance(patterns, list) and patterns:
        return _not_allowed(record.get("source"), patterns, file)
    file, is_blocked = host_settings.switch(layers, "security.blockGitExtensions")
    if is_blocked and record.get("type") in ("git", "github-release"):
        detail = f"`security.blockGitExtensions` in {file} blocks it, as it came from git."
        return _failure(detail, "Remove that setting, or install gemdocs from a local folder.")
    return None


def _not_allowed(source: object, patterns: list[object], file: str) -> Finding | None:
    setting = f"`security.allowedExtensions` in {file}"
    if not isinstance(source, str):
        detail = f"{setting} makes the CLI skip an extension that it did not install itself."
        remedy = (
            f"Run {paths.command('uninstall')}, then `gemini extensions install` with "
            "a source that the list allows. Or remove that setting."
        )
        return _failure(detail, remedy)
    # The host takes even a URL for a path, and so matches it with its two slashes merged.
    place = os.path.realpath(source)
    for pattern in patterns:
        try:
            if re.search(str(pattern), place):
                return None
        except re.error:
            continue
    detail = f"{setting} does not allow the extension's source, which the CLI reads as {place}."
    return _failure(detail, "Add a pattern that matches it.")


def _damage_to(copy: Path) -> Finding | None:
    damaged = _first_damaged_file(copy)
    if not damaged:
        return None
    remedy = f"Run {paths.command('uninstall')}, and install it again. Your settings stay."
    return _failure(f"The extension's {damaged} is missing or damaged.", remedy)


def _first_damaged_file(copy: Path) -> Path | None:
    manifest = copy / "gemini-extension.json"
    fields = _strict_object(manifest) or {}
    if not fields.get("name") or not fields.get("version"):
        return manifest
    hooks_file = copy / "hooks" / "hooks.json"
    hooks = _strict_object(hooks_file) or {}
    if "gemdocs-prompt" not in str(hooks.get("hooks")):
        return hooks_file
    scripts = re.findall(r'\$\{extensionPath\}/([^"]+)', json.dumps(hooks))
    for script in [*scripts, "gemdocs_hooks/hook/run.py"]:
        if not (copy / script).is_file():
            return copy / script
    return None


def _second_copy() -> Finding | None:
    for manifest in sorted(extension.folder().parent.glob("*/gemini-extension.json")):
        fields = _strict_object(manifest) or {}
        if fields.get("name") == "gemdocs" and manifest.parent != extension.folder():
            detail = f"The CLI refuses two extensions of one name, and {manifest.parent} is ours."
            return _failure(detail, "Move that folder elsewhere.")
    return None


def _files_that_stop_the_cli(cwd: str) -> Iterator[Finding]:
    for file in host_settings.layers_in_force(cwd):
        if _strict_object(Path(file), has_comments=True) is None:
            detail = f"The CLI does not start, as {file} is not a valid JSON object."
            yield _failure(detail, advice_to_run("check"))
    trust_file = Path(trust.trust_file())
    if trust_file.is_file():
        rules = _strict_object(trust_file, has_comments=True)
        if rules is None or any(level not in _TRUST_LEVELS for level in rules.values()):
            remedy = f"Make it a JSON object that maps folders to {', '.join(_TRUST_LEVELS)}."
            yield _failure(f"The CLI does not start, as it cannot read {trust_file}.", remedy)


def _strict_object(file: Path, has_comments: bool = False) -> dict[str, Any] | None:
    """The file's JSON object, if the host can read it. It takes no byte-order mark."""
    try:
        text = file.read_text("utf-8", "replace")
        content = json.loads(fastjson.blank_comments(text) if has_comments else text)
    except (OSError, ValueError):
        return None
    return content if isinstance(content, dict) else None


def _switches(layers: Layers) -> Iterator[Finding]:
    file, is_on = host_settings.switch(layers, "hooksConfig.enabled")
    if file and not is_on:
        yield _failure(f"{file} turns all hooks off.", "Remove `hooksConfig.enabled`.")
    disabled = host_settings.disabled_hooks(layers)
    are_all_off = all(name in disabled for name in HOOK_NAMES if name != "gemdocs-refresh")
    for name in HOOK_NAMES:
        if name in disabled:
            detail = f"{disabled[name]} turns {name} off."
            remedy = f"Type /hooks enable {name}."
            yield Finding("hooks", "fail" if are_all_off else "warn", detail, remedy)


def _surroundings(layers: Layers) -> Iterator[Finding]:
    if os.name != "nt" and not shutil.which("bash"):
        yield _failure("The CLI starts each hook with bash, which is not on PATH.", "Install bash.")
    origin, sandbox = _sandbox(layers)
    is_container = sandbox in _CONTAINERS or (sandbox in ("true", "1") and sys.platform != "darwin")
    if is_container and not os.environ.get("SANDBOX"):  # which is set inside one
        detail = f"{origin} runs the CLI in a container, which has a `~/.gemini` of its own."
        yield _failure(detail, "gemdocs cannot run there. Start the CLI with GEMINI_SANDBOX=false.")


def _sandbox(layers: Layers) -> tuple[str, str]:
    """What asks for a sandbox, and its kind: a program's name, or "true" for the usual one."""
    if chosen := os.environ.get("GEMINI_SANDBOX", "").strip():
        return "GEMINI_SANDBOX", chosen.lower()
    file, sandbox = host_settings.setting(layers, "tools.sandbox")
    if isinstance(sandbox, dict):
        _, is_enabled = host_settings.switch(layers, "tools.sandbox.enabled")
        sandbox = is_enabled and sandbox.get("command", True)
    return f"`tools.sandbox` in {file}", str(sandbox).lower()


def _other_home(cwd: str, layers: Layers) -> Iterator[Finding]:
    """The CLI reads a `.env` before it looks for extensions, and then looks where that says."""
    file = _loaded_env_file(cwd, layers)
    if not file or "GEMINI_CLI_HOME" in os.environ:
        return
    values = _HOME_LINE.findall(file.read_text("utf-8-sig", "replace"))
    home = values[-1].strip().strip("\"'`") if values else ""
    if home and not Path(cwd, home, ".gemini", "extensions", "gemdocs").exists():
        detail = f"{file} sets GEMINI_CLI_HOME, so the CLI looks for its extensions elsewhere."
        yield _failure(detail, "Remove that line, or set the variable in your shell instead.")


def _loaded_env_file(cwd: str, layers: Layers) -> Path | None:
    """The nearest one, unless the settings keep the CLI from taking the variable from it."""
    _, is_local_ignored = host_settings.switch(layers, "advanced.ignoreLocalEnv")
    _, excluded = host_settings.setting(layers, "advanced.excludedEnvVars")
    is_excluded = isinstance(excluded, list) and "GEMINI_CLI_HOME" in excluded
    for folder in (Path(cwd), *Path(cwd).parents, Path.home()):
        if _is_readable(folder / ".gemini" / ".env"):
            return folder / ".gemini" / ".env"
        if _is_readable(folder / ".env") and (not is_local_ignored or folder == Path.home()):
            return None if is_excluded else folder / ".env"
    return None


def _is_readable(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)
