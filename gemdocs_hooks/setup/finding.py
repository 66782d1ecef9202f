"""What `doctor` reports."""

from dataclasses import dataclass
from typing import Literal

from gemdocs_hooks.core import paths


@dataclass(frozen=True)
class Finding:
    """One check's result. A `remedy` says what to do about a warning or a failure."""

    check: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    remedy: str = ""


def advice_to_run(arguments: str) -> str:
    return f"Run {paths.command(arguments)}."
