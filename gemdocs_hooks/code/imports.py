"""What a source file imports, found without parsing it, so in any state that it may be in."""

import os

CHECKED_LANGUAGES = ("python", "typescript")
"""Each has a module here that finds misuses."""
LARGEST_SOURCE = 1_000_000
LONGEST_HEAD = 20_000
MOST_IMPORTS = 60


def import_paths(path: str, text: str) -> tuple[list[str], str]:
    """The import paths, and what separates the steps of one in the file's language."""
    language = language_of(path)
    if not language:
        return [], ""
    find, separator = _FINDERS[language]
    found = [name for line in text[:LONGEST_HEAD].splitlines() for name in find(line.strip())]
    return list(dict.fromkeys(filter(None, found)))[:MOST_IMPORTS], separator


def language_of(path: str) -> str:
    return _LANGUAGES.get(os.path.splitext(path)[1].lower(), "")


def separator_of(language: str) -> str:
    return _FINDERS[language][1]


def _python(line: str) -> list[str]:
    if not line.startswith(("from ", "import ")):
        return []
    if line.startswith("import "):
        return [part.strip().partition(" ")[0] for part in line[len("import ") :].split(",")]
    module, _, names = line[len("from ") :].partition(" import ")
    # In a namespace package, such as `google`, the imported name is the library.
    return [f"{module.strip()}.{names.strip('( ').partition(',')[0].partition(' ')[0]}"]


def _javascript(line: str) -> list[str]:
    found: list[str] = []
    if "from " not in line and "import" not in line and "require(" not in line:
        return found
    for opening in ("from ", "require(", "import(", "import "):
        _, _, rest = line.partition(opening)
        if rest[:1] in ("'", '"'):
            found.append(rest[1:].partition(rest[0])[0])
    return found


def _go(line: str) -> list[str]:
    before, quote, rest = line.partition('"')
    is_import = quote and len(before.removeprefix("import").split()) <= 1 and "(" not in before
    return [rest.partition('"')[0]] if is_import and "/" in rest else []


def _rust(line: str) -> list[str]:
    line = line.removeprefix("pub ")
    return [line[len("use ") :].partition("::")[0].strip(" ;")] if line.startswith("use ") else []


_FINDERS = {
    "python": (_python, "."),
    "typescript": (_javascript, "/"),
    "go": (_go, "/"),
    "rust": (_rust, "::"),
}
_LANGUAGES = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"), "typescript"),
    ".go": "go",
    ".rs": "rust",
}
