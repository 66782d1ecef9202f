"""Every format. Each is imported when needed: Markdown must not pay for HTML's libraries."""

from importlib import import_module

from gemdocs_hooks.build.formats.base import CodeFormat, PageFormat

# Raise it when a format's Markdown changes: each source's next refresh then converts it again.
CONVERSION = 2
# By suffix. Where one page comes in several formats, the earlier one is read.
PAGE_FORMATS = {
    ".md": "markdown",
    ".mdx": "markdown",
    ".markdown": "markdown",
    ".rst": "rst.reader",
    ".txt": "rst.reader",
    ".html": "html",
    ".htm": "html",
}
# By `Package.language`.
CODE_FORMATS = {
    "python": "python.reader",
    "typescript": "typescript.reader",
    "go": "go.reader",
    "rust": "rust.reader",
}


def page_format(suffix: str) -> PageFormat:
    module: PageFormat = import_module(f"{__package__}.{PAGE_FORMATS[suffix.lower()]}")
    return module


def code_format(language: str) -> CodeFormat:
    module: CodeFormat = import_module(f"{__package__}.{CODE_FORMATS[language]}")
    return module
