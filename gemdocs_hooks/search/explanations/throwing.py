"""What a library's own code shows around the line that raised an error.

It has not been through the index, which disarms look-alike letters, so only ASCII is quoted.
"""

from gemdocs_hooks.code.failures.failure import StackFrame
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.parameters import names_in
from gemdocs_hooks.search.explanations.scene import Scene

MOST_FRAMES = 2
LINES_BEFORE_A_RAISE = 16
MOST_LINES_OF_A_FUNCTION = 150
LONGEST_LINE = 200
_CONDITIONS = ("if ", "if(", "elif ", "} else if ", "else if ", "&&", "||", "and ", "or ")
MOST_QUOTED = 3
LONGEST_QUOTE = 110
_FUNCTIONS = ("def ", "async def ", "function ", "export function ", "async function ")
_COMMENTS = ("# ", "// ")
_FOR_TOOLS = ("eslint", "@ts-", "istanbul", "pylint")
_DOCSTRING = '"""'


def guards(scene: Scene) -> list[str]:
    """The conditions and comments that lead to the raise, the nearest first.

    A library raises under a test of the very option that would have prevented it.
    """
    found = []
    for frame in reversed(scene.failure.library_frames[-MOST_FRAMES:]):
        lines = _lines_up_to(scene, frame)[-LINES_BEFORE_A_RAISE:]
        for line in reversed(lines):
            if line.startswith(_FUNCTIONS):
                break
            if line.startswith(_CONDITIONS + _COMMENTS) and not any(map(line.count, _FOR_TOOLS)):
                found.append(line)
    return found


def tested(guards: list[str]) -> list[str]:
    conditions = [line for line in guards if line.startswith(_CONDITIONS)]
    return list(dict.fromkeys([name.lstrip("_") for name in names_in(" ".join(conditions))]))


def quoted(guards: list[str]) -> list[Lead]:
    """An option may have no doc, or be only a key among others."""
    code = ""
    for line in guards[:MOST_QUOTED]:
        if code and len(code + line) > LONGEST_QUOTE:
            break
        code = f"{line.rstrip(' {:')} … {code}".removesuffix(" … ")
    lead = Lead("Its code, before the error")
    lead.declaration = code
    return [lead] if code and "".join(guards).isascii() else []


def undocumented(scene: Scene) -> list[Lead]:
    """The docstring of the function that was called, for one that the index does not have."""
    for frame in scene.failure.library_frames:
        if not frame.function.startswith("_"):
            code = "\n".join(_lines_up_to(scene, frame))
            declared, _, rest = code.partition(f"def {frame.function}(")[2].partition(_DOCSTRING)
            doc = rest.partition(_DOCSTRING)[0]
            lead = Lead(f"{frame.package}.{frame.function}", doc, doc)
            lead.declaration = f"def {frame.function}({declared.strip().removesuffix(':')}"
            if doc and f"{lead.name} {lead.declaration} {doc}".isascii():
                return [lead]
    return []


def _lines_up_to(scene: Scene, frame: StackFrame) -> list[str]:
    lines = scene.library_text(frame).split("\n", frame.line)[: frame.line]
    return [line[:LONGEST_LINE].strip() for line in lines[-MOST_LINES_OF_A_FUNCTION:]]
