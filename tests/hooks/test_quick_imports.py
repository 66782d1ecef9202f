"""A hook's own way to import runs bytecode only if it was compiled from the present source."""

import os
import py_compile
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.packages import ROOT

PROGRAM = """
import sys
sys.path.append(sys.argv[1])
import gemdocs_hooks
from gemdocs_hooks.hook.quick_imports import Finder
sys.meta_path.insert(0, Finder())
gemdocs_hooks.__path__[:] = [sys.argv[2]]
from gemdocs_hooks import kiln
print(kiln.CONE, type(kiln.__loader__).__name__, kiln.__file__)
"""


@pytest.fixture
def source(tmp_path):
    file = tmp_path / "kiln.py"
    file.write_text("CONE = 6\n")
    py_compile.compile(file, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    return file


def imported(source: Path) -> list[str]:
    command = [sys.executable, "-I", "-S", "-c", PROGRAM, ROOT, source.parent]
    return subprocess.check_output(command, text=True).strip().split(" ", 2)


def test_fresh_bytecode_is_loaded_the_short_way(source):
    assert imported(source) == ["6", "_Loader", str(source)]


@pytest.mark.parametrize(("text", "seconds_later"), [("CONE = 7\n", 5), ("CONE =  7\n", 0)])
def test_a_changed_source_is_compiled_again(source, text, seconds_later):
    changed = source.stat().st_mtime + seconds_later
    source.write_text(text)
    os.utime(source, (changed, changed))
    assert imported(source)[:2] == ["7", "SourceFileLoader"]
    assert imported(source)[:2] == ["7", "_Loader"]


@pytest.mark.parametrize("stored", [None, b"", b"from another Python"])
def test_missing_or_foreign_bytecode_is_left_to_python(source, stored):
    (bytecode,) = source.parent.glob("__pycache__/*.pyc")
    bytecode.unlink()
    if stored is not None:
        bytecode.write_bytes(stored)
    assert imported(source)[:2] == ["6", "SourceFileLoader"]
