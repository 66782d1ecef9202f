"""A package on disk, and the symbols that a format reads from it."""

import textwrap

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.kinds import code_format


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        (root / name).write_bytes(data)
    return root


def package_of(root, language, name, files):
    return Package(language, name, "1.0.0", language, write_files(root, files), (name,), "")


def symbols_of(package, neighbour=lambda package, name: None, skipped=None):
    skip = {} if skipped is None else skipped
    request = SymbolRequest(package, neighbour, skip.__setitem__)
    symbols = list(code_format(package.language).read_symbols(request))
    by_name = {symbol.name: symbol for symbol in symbols}
    assert len(by_name) == len(symbols)
    for symbol in symbols:
        assert set(symbol.members.values()) <= {"", *by_name}
    assert skipped is not None or not skip
    return by_name
