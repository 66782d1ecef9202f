"""A hash of the code and the data that shape an index. An update need not raise the version."""

import os
from zlib import crc32

from gemdocs_hooks.core import paths
from gemdocs_hooks.core.files import publish, read_bytes, walk_files


def gemdocs_stamp() -> str:
    """Equal for equal copies of gemdocs, wherever and whenever they were installed.

    Reading every file would take a hook too long, so each copy's hash is kept until a file's
    size or times change.
    """
    code = [os.path.join(paths.PACKAGE, layer) for layer in ("core", "search", "build")]
    folders = [paths.shipped("index"), *code]
    files = [(folder, file) for folder in folders for file in walk_files(folder)]
    look = b"%08x" % crc32(ascii(sorted([_times_of(file) for _, file in files])).encode())
    memo = paths.derived("copies", f"{crc32(os.fsencode(paths.PACKAGE)):08x}")
    known_look, _, known_hash = (read_bytes(memo) if os.path.isfile(memo) else b"").partition(b" ")
    if known_look == look and known_hash.isalnum():
        return known_hash.decode()
    found = _hash_of(files)
    try:
        publish(memo, look + b" " + found.encode(), durable=False)
    except OSError:
        pass  # a read-only state folder only makes the next look slower
    return found


def _times_of(file: "os.DirEntry[str]") -> tuple[str, int, int, int]:
    status = file.stat()
    return file.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _hash_of(files: "list[tuple[str, os.DirEntry[str]]]") -> str:
    from hashlib import sha256

    digests = []
    for folder, file in files:
        name = os.path.relpath(file.path, os.path.dirname(folder)).replace(os.sep, "/")
        digests.append(f"{name} {sha256(read_bytes(file.path)).hexdigest()}")
    return sha256(ascii(sorted(digests)).encode()).hexdigest()[:16]
