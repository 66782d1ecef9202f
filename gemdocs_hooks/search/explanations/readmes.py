"""The section on an error in the README of an npm package that only came along with a dependency.

It has not been through the index, which disarms look-alike letters, so only ASCII is quoted.
"""

from gemdocs_hooks.code.failures.failure import StackFrame
from gemdocs_hooks.code.failures.wordings import is_plain_name
from gemdocs_hooks.code.typescript.exports import split_import_path
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.explanations.scene import Scene

WORDS_IN_A_HEADING, WORDS_IN_A_TEXT = 2, 4
_NAMES = ("README.md", "Readme.md", "readme.md")


def on_the_error(scene: Scene) -> list[Lead]:
    """One section or none: that which is headed by the message's start, or else quotes it."""
    frames = scene.failure.library_frames
    words = _plain(scene.failure.message).split()
    if not frames or scene.table_for(frames[-1].package) or len(words) < WORDS_IN_A_TEXT:
        return []
    package, _ = split_import_path(frames[-1].package)
    sections = _sections(_readme(scene, frames[-1], package))
    start, quote = " ".join(words[:WORDS_IN_A_HEADING]), " ".join(words[:WORDS_IN_A_TEXT])
    headings = [heading for heading in sections if _plain(heading).startswith(start)]
    headings += [heading for heading, text in sections.items() if quote in _plain(text)]
    title = f"{package}'s README › "
    return [Lead("guide", title + heading, "", sections[heading]) for heading in headings[:1]]


def _readme(scene: Scene, frame: StackFrame, package: str) -> list[str]:
    above, folder, _ = frame.path.replace("\\", "/").rpartition(f"node_modules/{package}/")
    for name in _NAMES if folder and is_plain_name(package) else ():
        lines = scene.library_lines(StackFrame(above + folder + name, 0, package))
        if any(lines):
            return lines
    return []


def _sections(lines: list[str]) -> dict[str, str]:
    """Each text by its heading."""
    sections: dict[str, str] = {}
    for section in "\n".join([line.rstrip() for line in lines if line.isascii()]).split("\n#")[1:]:
        heading, _, text = section.partition("\n")
        sections.setdefault(heading.strip("# "), text.strip())
    return sections


def _plain(text: str) -> str:
    return text.replace("`", "").lower()
