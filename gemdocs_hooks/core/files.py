"""Reading and publishing files that other processes use at the same time."""

import os
import time

DRAFT_SUFFIX = ".draft"
RENAME_TRIES = 20
MOST_FILES_WALKED = 200_000

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def read_bytes(path: "str | os.PathLike[str]") -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def read_text(path: "str | os.PathLike[str]") -> str:
    return decode(read_bytes(path))


def decode(data: bytes | bytearray) -> str:
    """UTF-8 as people save it. The `utf-8-sig` codec would cost a hook one more import."""
    return data.decode("utf-8", "replace").removeprefix("\ufeff")


def stamp(path: "str | os.PathLike[str]") -> str:
    """Text that changes when the file does. It is empty for a missing file."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"


def owner_only(path: str, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)


def make_folder(path: "str | os.PathLike[str]") -> None:
    """Create a folder and its missing parents, all private; `makedirs` leaves the parents open."""
    if not os.path.isdir(path):
        make_folder(os.path.dirname(os.path.abspath(path)))
        os.makedirs(path, 0o700, exist_ok=True)


def remove(path: "str | os.PathLike[str]") -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def publish(
    path: "str | os.PathLike[str]",
    content: "bytes | Iterable[bytes]",
    *,
    mode: int = 0o600,
    durable: bool = True,
) -> None:
    """Replace a file so that a reader sees the old content or the new, whole.

    `durable=False` skips the flush to disk, for files whose content is checked when it is read.
    """
    make_folder(os.path.dirname(os.path.abspath(path)))
    # The draft sits beside the target because a rename is atomic only within one file system.
    draft = f"{os.fspath(path)}.{os.urandom(4).hex()}{DRAFT_SUFFIX}"
    try:
        with open(draft, "xb", opener=owner_only) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.chmod(draft, mode)
        _rename(draft, path)
    except BaseException:
        remove(draft)
        raise


def _rename(draft: str, path: "str | os.PathLike[str]") -> None:
    for _ in range(RENAME_TRIES):
        try:
            return os.replace(draft, path)
        except PermissionError:  # Windows refuses while a reader has the target open
            time.sleep(0.05)
    return os.replace(draft, path)


def walk_files(root: str) -> "list[os.DirEntry[str]]":
    files: list[os.DirEntry[str]] = []
    folders = [root]
    while folders and len(files) < MOST_FILES_WALKED:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if not entry.is_dir(follow_symlinks=False):
                        files.append(entry)
                    elif entry.name not in (".git", "node_modules", "__pycache__"):
                        folders.append(entry.path)
        except OSError:
            continue  # a refresh names a folder that cannot be read
    return files
