"""Reads an installed Python package's symbols. None of its code is run.

`loading` and `scopes` turn files into bindings, and `names` follows those to definitions. `naming`
picks each one's public name, and `building` makes its symbol from what `analysis` can tell.
"""

import gc
import warnings

from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.minor_modules import mark_minor
from gemdocs_hooks.build.formats.python.analysis import Analysis
from gemdocs_hooks.build.formats.python.building import Builder
from gemdocs_hooks.core.symbols import Symbol


def read_symbols(request: SymbolRequest) -> list[Symbol]:
    was_collecting = gc.isenabled()
    gc.disable()  # nearly all that is made lives to the end, so searching for garbage is wasted
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\d" in others' code
            symbols = Builder(Analysis(request)).symbols()
    finally:
        if was_collecting:
            gc.enable()
    mark_minor(symbols, request.package.import_names, request.package.version)
    return symbols
