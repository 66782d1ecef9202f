"""A page among other files, and the Markdown that it becomes."""

import posixpath
import textwrap

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.kinds import page_format


class Files:
    def __init__(self, files):
        self._files = {name: _bytes(content) for name, content in files.items()}
        self.asked = []

    def names(self):
        return self._files.keys()

    def read(self, path):
        self.asked.append(path)
        return self._files.get(path)


def _bytes(content):
    return content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()


def converted(path, content, others=None):
    repository = Files({**(others or {}), path: content})
    original = Original(repository.read(path), path, repository)
    return page_format(posixpath.splitext(path)[1]).convert(original).markdown


def rst(content, others=None):
    return converted("docs/page.rst", content, others).strip()


def markdown(content, others=None):
    return converted("docs/page.md", content, others).strip()
