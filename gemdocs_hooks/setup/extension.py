"""Copies gemdocs into the host's extensions folder, and takes it out again."""

import compileall
import shutil
from pathlib import Path

from gemdocs_hooks.core import fastjson, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import make_folder
from gemdocs_hooks.core.owned import INSTALL_RECORD
from gemdocs_hooks.setup.bundling import renew_bundle

SHIPPED = (
    "commands",
    "gemini-extension.json",
    "hooks",
    "hooks.json",
    "index",
    "requirements.txt",
    "skills",
)


def folder() -> Path:
    return Path(paths.gemini_home("extensions", "gemdocs"))


def host_record() -> dict[str, object]:
    """Where the host got the extension from. It is empty for a copy that we put in place."""
    return fastjson.read_object(str(folder() / INSTALL_RECORD))


def running_copy() -> Path | None:
    """The folder that the host runs our hooks from: the extension's, or a linked checkout."""
    record = host_record()
    copy = Path(str(record.get("source"))) if record.get("type") == "link" else folder()
    return copy if (copy / "gemini-extension.json").is_file() else None


def version(copy: Path) -> str:
    return str(fastjson.read_object(str(copy / "gemini-extension.json")).get("version", "unknown"))


def is_enabled(cwd: str) -> bool:
    """By the rules that `gemini extensions disable` and `enable` write; the last match wins."""
    switches = fastjson.read_object(str(folder().parent / "extension-enablement.json"))
    ours = switches.get("gemdocs")
    rules = ours.get("overrides") if isinstance(ours, dict) else None
    if not isinstance(rules, list):
        return True
    here = f"/{Path(cwd).as_posix().strip('/')}/"
    for rule in map(str, reversed(rules)):
        place = rule.removeprefix("!")
        covers_subfolders = place.endswith("*")
        if here == place or (covers_subfolders and here.startswith(place[:-1])):
            return not rule.startswith("!")
    return True


def install() -> bool:
    """Whether we put our own copy in place. One that the host installed is adopted as it is."""
    copy = running_copy()
    is_managed = any((folder() / name).exists() for name in (INSTALL_RECORD, ".git"))
    if copy and (is_managed or copy.samefile(paths.shipped())):
        return False
    # The host loads every folder in `extensions`, so the draft is built elsewhere.
    draft = Path(paths.fixed("extension.draft"))
    shutil.rmtree(draft, ignore_errors=True)
    make_folder(draft)
    skipped = shutil.ignore_patterns("__pycache__", "extension")
    shutil.copytree(paths.PACKAGE, draft / "gemdocs_hooks", ignore=skipped)
    for name in SHIPPED:
        if (source := Path(paths.shipped(name))).is_dir():
            shutil.copytree(source, draft / name, ignore=skipped)
        else:
            shutil.copy(source, draft / name)
    for executable in draft.glob("hooks/*.py"):
        executable.chmod(0o755)
    # Under a sandbox the hooks cannot write their own bytecode.
    compileall.compile_dir(draft / "gemdocs_hooks", ddir=str(folder() / "gemdocs_hooks"), quiet=2)
    uninstall()
    make_folder(folder().parent)
    shutil.move(draft, folder())
    renew_bundle(folder() / "gemdocs_hooks")
    return True


def uninstall() -> None:
    """Of a linked checkout, only the host's record of the link is removed."""
    if folder().is_symlink():
        folder().unlink()
    elif (folder() / ".git").exists() and not (folder() / INSTALL_RECORD).exists():
        raise GemdocsError(f"{folder()} is a checkout of your own.", "Move or delete it yourself.")
    elif folder().exists():
        shutil.rmtree(folder())
