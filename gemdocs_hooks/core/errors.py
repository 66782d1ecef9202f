"""The errors that gemdocs raises on purpose."""


class GemdocsError(Exception):
    """A failure with a cause and a remedy, each a whole sentence for the user."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class NoIndexError(GemdocsError):
    """Nothing has been indexed yet."""


class DamagedIndexError(GemdocsError):
    """A file of the index is not what was written."""

    path = ""
