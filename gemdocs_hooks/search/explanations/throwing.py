"""What a library's own code shows around the line that raised an error.

It has not been through the index, which disarms look-alike letters, so only ASCII is quoted.
"""

from gemdocs_hooks.code.failures.failure import StackFrame
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.explanations.wording import is_compound, names_in

MOST_FRAMES = 3
MOST_FRAMES_QUOTED = 2
LINES_BEFORE_A_RAISE = 16
LONGEST_LINE = 200
MOST_QUOTED = 3
LONGEST_QUOTE = 110
_CONDITIONS = ("if ", "if(", "elif ", "} else if ", "else if ", "&&", "||", "and ", "or ")
_FUNCTIONS = ("def ", "async def ", "function ", "export function ", "async function ")
_COMMENTS = ("# ", "// ")
_FOR_TOOLS = ("eslint", "@ts-", "istanbul", "pylint")


class Thrower:
    """A library raises under a test of the very option that would have prevented it."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        frames = scene.failure.library_frames[::-1][:MOST_FRAMES]
        leading = [self._leading_to(frame) for frame in frames]
        self._guards = [line for lines in leading[:MOST_FRAMES_QUOTED] for line in _guards(lines)]
        conditions = [line for lines in leading for line in lines if line.startswith(_CONDITIONS)]
        self.tested = _public_names(conditions)
        """The names in the conditions that lead to the raise, the nearest first."""
        self.nearby = _public_names([line for lines in leading for line in lines])

    def compound_names(self) -> list[str]:
        return list(filter(is_compound, self.tested))

    def quoted(self) -> list[Lead]:
        """An option may have no doc, or be only a key among others."""
        code = ""
        for line in self._guards[:MOST_QUOTED]:
            if code and len(code + line) > LONGEST_QUOTE:
                break
            code = f"{line.rstrip(' {:')} … {code}".removesuffix(" … ")
        lead = Lead("code", "Its code, before the error")
        lead.declaration = code
        return [lead] if code and "".join(self._guards).isascii() else []

    def _leading_to(self, frame: StackFrame) -> list[str]:
        """The last lines of its function, the nearest first."""
        found = []
        first = max(frame.line - LINES_BEFORE_A_RAISE, 0)
        for written in reversed(self._scene.library_lines(frame)[first : frame.line]):
            line = written[:LONGEST_LINE].strip()
            if line.startswith(_FUNCTIONS):
                break
            found.append(line)
        return found


def _guards(lines: list[str]) -> list[str]:
    guards = [line for line in lines if line.startswith(_CONDITIONS + _COMMENTS)]
    return [line for line in guards if not any(map(line.count, _FOR_TOOLS))]


def _public_names(lines: list[str]) -> dict[str, None]:
    return dict.fromkeys([name.lstrip("_") for name in names_in(" ".join(lines))])
