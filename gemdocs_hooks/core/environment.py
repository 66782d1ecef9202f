"""The record of a Python environment that has gemdocs' libraries. Hooks run outside it."""

import os
import sys
from zlib import crc32

from gemdocs_hooks.core import fastjson, libraries, paths
from gemdocs_hooks.core.files import publish, read_bytes, stamp

RECORD = libraries.RECORD
PRIVATE_PREFIX = "env-"
SETUP_STATUS = "setup.json"
_FIELDS = {"python", "interpreter", "interpreter_stamp", "libraries", "package", "private"}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class Environment(TypedDict):
        python: str
        interpreter: str
        interpreter_stamp: str
        libraries: list[str]
        package: str
        private: str


def read_record(name: str) -> "Any":
    """A JSON object in the fixed folder. A missing or damaged one is empty."""
    return fastjson.read_object(paths.fixed(name))


def write_record(name: str, record: object) -> None:
    publish(paths.fixed(name), fastjson.dumps(record).encode())


def interpreter() -> str:
    """The real Python behind this process: no link, shim or virtual environment's copy."""
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


def private_name(interpreter: str) -> str:
    """The private environment's folder name, which changes with the interpreter and the pins."""
    pins = read_bytes(paths.shipped("requirements.txt"))
    return f"{PRIVATE_PREFIX}{crc32(pins + os.fsencode(interpreter + stamp(interpreter))):08x}"


def known_environment() -> "Environment | None":
    """The recorded environment, while it can still run this copy of gemdocs."""
    known: Environment = read_record(RECORD)
    if not _FIELDS.issubset(known):
        return None
    if not all(map(os.path.exists, [known["python"], *known["libraries"]])):
        return None
    if known["private"] and known["private"] != private_name(known["interpreter"]):
        return None
    return known


def is_in_place(known: "Environment") -> bool:
    """Whether the launcher and the link still lead to what was recorded."""
    files = [known["package"], paths.launcher()]
    link = known["interpreter"] if os.name == "nt" else paths.fixed("python")
    return all(map(os.path.exists, files)) and stamp(link) == known["interpreter_stamp"]
