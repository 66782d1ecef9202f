"""Leads from a Python package's own files, where it only came along with a dependency.

They have not been through the index, which disarms look-alike letters, so only ASCII is quoted.
"""

from gemdocs_hooks.code.failures.failure import NO_EXPORT, Complaint, StackFrame
from gemdocs_hooks.code.failures.python import python_frame
from gemdocs_hooks.code.likeness import MissingName
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.explanations.wording import names_in

MOST_FRAMES = 6
MOST_NAMES = 60
_DOCSTRING = '"""'
_DEFINING = ("def ", "async def ", "class ")


def leads(scene: Scene) -> list[Lead]:
    """The names of a module that lacks one, or else the doc of the function that was called."""
    complaint = scene.failure.complaint
    if complaint and complaint.kind == NO_EXPORT:
        return _module(scene, complaint)
    for frame in scene.failure.library_frames[:MOST_FRAMES]:
        lead = _function(scene, frame)
        if lead and f"{lead.name} {lead.declaration} {lead.opening}".isascii():
            return [lead]
    return []


def _module(scene: Scene, complaint: Complaint) -> list[Lead]:
    """An ImportError ends with the module's file."""
    file = python_frame(scene.failure.message.partition("' (")[2].partition(")")[0], 0)
    if file.package.removesuffix(".__init__") != complaint.holder:
        return []
    names = _public_names(scene.library_lines(file))
    names.sort(key=MissingName(complaint.name).likeness, reverse=True)
    if not names or complaint.name in names or not complaint.holder.isascii():
        return []
    return [Lead("module", complaint.holder, f"It has {', '.join(names[:MOST_NAMES])}.")]


def _public_names(lines: list[str]) -> list[str]:
    listed = "\n".join(lines).partition("\n__all__")[2].partition("=")[2]
    names = names_in(listed.replace(")", "]").partition("]")[0])
    for line in lines if not names else ():
        if line.startswith(_DEFINING):
            names += names_in(line.removeprefix("async "))[1:2]
    return [name for name in dict.fromkeys(names) if name[0] != "_"]


def _function(scene: Scene, frame: StackFrame) -> Lead | None:
    """A constructor is mostly documented with its class."""
    is_constructor = frame.function == "__init__"
    if frame.function.startswith("_") and not is_constructor:
        return None
    code = "\n".join(scene.library_lines(frame)[: frame.line])
    keyword = "class" if is_constructor else "def"
    _, opening, rest = code.rpartition("\nclass " if is_constructor else f"def {frame.function}(")
    declared, _, rest = rest.partition(":\n")
    doc = rest.lstrip().removeprefix("r")
    if not opening or not doc.startswith(_DOCSTRING):
        return None
    doc = doc.removeprefix(_DOCSTRING).partition(_DOCSTRING)[0]
    declaration = opening.lstrip() + declared
    name = declaration.removeprefix(keyword).partition("(")[0].strip()
    lead = Lead("function", f"{frame.package}.{name}", doc, doc)
    lead.declaration = declaration
    return lead
