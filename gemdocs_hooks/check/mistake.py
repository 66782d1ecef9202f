"""What a check finds."""

from dataclasses import dataclass

from gemdocs_hooks.core.errors import GemdocsError

SUSPICION = "suspicion"


@dataclass(frozen=True)
class Mistake:
    """One thing that a configuration file gets wrong. No field holds a secret from the file."""

    path: str
    line: int
    cause: str
    fix: str
    identity: str
    """`RULE:SUBJECT`, with no line, list index or user-chosen name, so it survives a move."""
    topic: str
    """Search words for the passage that explains the rule."""

    @property
    def rule(self) -> str:
        """The kind of mistake. `SUSPICION` is one that cannot be proven, and denies nothing."""
        return self.identity.partition(":")[0]


class UncheckedError(GemdocsError):
    """Nothing can be said: the file is past a limit, or the host may parse it differently."""
