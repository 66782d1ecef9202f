"""JSON as UTF-8 bytes, dataclasses included, at the speed that a build needs."""

import sys

if sys.version_info < (3, 15):
    from orjson import dumps, loads
else:  # orjson has no wheel for it, and set-up must not need a Rust compiler
    from pydantic_core import from_json as loads
    from pydantic_core import to_json as dumps

__all__ = ["dumps", "loads"]
