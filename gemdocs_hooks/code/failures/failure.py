"""What a reader makes of one error or warning."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Reader(Protocol):
        def failures(self, lines: list[str]) -> "list[Failure]":
            """Those that most likely ended the run first."""


RUNTIME = "(runtime)"
"""The package of a frame in the language's own library."""
LONGEST_MESSAGE = 600

# What a message may say of a name.
NO_MODULE = "no module"
NO_EXPORT = "no export"
NO_MEMBER = "no member"
NO_KEYWORD = "no keyword"
NO_VALUE = "no value"
"""What stands before the name in the code is `undefined`."""
DEPRECATED = "deprecated"
WRONG_CALL = "wrong call"
"""The arguments or the results do not fit the function, which is the holder."""


class StackFrame:
    def __init__(self, path: str, line: int, package: str = "", function: str = "") -> None:
        self.path = path
        self.line = line
        self.package = package
        """The import path of the library that the file is in, RUNTIME, or "" for the project."""
        self.function = function
        self.column = 0
        self.code = ""
        """The line as the output quotes it, or the part of it that the output underlines."""
        self.is_underlined = False


class Complaint:
    """What a message says is wrong with a name, in words that the language itself chose."""

    def __init__(self, kind: str, holder: str, name: str) -> None:
        self.kind = kind
        self.holder = holder
        """The module, class or function, as the message spells it."""
        self.name = name


class Failure:
    def __init__(self, language: str, kind: str, message: str) -> None:
        self.language = language
        self.kind = kind
        """The class of the exception or warning. A compiler's error has none."""
        self.message = message[:LONGEST_MESSAGE]
        self.address = _docs_address(message)
        self.code = ""
        """As `TS2339`, `E0599` or `ERR_JWT_EXPIRED`."""
        self.frames: list[StackFrame] = []
        """The outermost first."""
        self.complaint: Complaint | None = None
        self.cause: Failure | None = None
        """The first error of the chain that this one ends."""
        self.is_warning = False
        self.is_from_compiler = False
        self.is_plain = False
        """It is only a line of output, of which nothing says who printed it."""

    @property
    def site(self) -> StackFrame | None:
        """The last place in the project's own code."""
        for frame in reversed(self.frames):
            if not frame.package:
                return frame
        return None

    @property
    def is_placed(self) -> bool:
        """Whether the output shows the project's line. Else the site is at most its script."""
        return bool(self.site and self.site.line)

    @property
    def library_frames(self) -> list[StackFrame]:
        """Those that the site led to. There are none if the project's own code came last."""
        site = self.site
        after = self.frames[self.frames.index(site) + 1 :] if site else self.frames
        return [frame for frame in after if frame.package != RUNTIME]

    @property
    def title(self) -> str:
        name = " ".join(filter(None, [self.kind, self.code]))
        if self.is_plain:
            return "A line that complains"
        return name or ("A warning" if self.is_warning else "An error")


def _docs_address(message: str) -> str:
    """The last address that stands by itself. One in quotes is what the program was fetching."""
    for word in reversed(message.replace("(", " ").split()):
        if word.startswith(("https://", "http://")):
            return word.rstrip(".,;:)")
    return ""
