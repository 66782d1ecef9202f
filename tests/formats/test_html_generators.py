"""Real generators build pages from small inputs, which must read as they were written."""

import json
import os
import subprocess
import sys

import pytest
from filelock import FileLock

from tests.formats.html_pages import as_read
from tests.support.packages import TOOLS, npm_package
from tests.support.user import write_files

GENERATORS = ["sphinx==9.0.4", "furo==2025.12.19", "mkdocs-material==9.8.3"]

MODULE = '''
def fire(pot: str, *, heat: int = 900, **options) -> bool:
    """Heats a pot."""

class Kiln:
    def quench(self, *pots_that_are_still_hot, water_in_litres=10, __at_once__=False):
        """Cools pots."""
'''
RESTRUCTURED = r"""
Firing
======

The largest is 2\ :sup:`32` - 1, in C:\\kiln\\_logs.

.. caution:: Hot things.

.. code-block:: python
   :linenos:

   for n in range(2):
       fire(n)

+-------+---------+
| Plan  | Timeout |
+=======+=========+
| basic | 30      |
|       +---------+
|       | 45      |
+-------+---------+

.. automodule:: kiln
   :members:
   :undoc-members:
"""
FROM_SPHINX = r"""# Firing @firing
The largest is 2^32 - 1, in C:\kiln\_logs.
**Caution**
Hot things.
```python
for n in range(2):
    fire(n)
```
| Plan | Timeout |
|-|-|
| basic | 30 |
| basic | 45 |
## `kiln.Kiln` @kiln.Kiln
```
class kiln.Kiln
```
### `kiln.Kiln.quench` @kiln.Kiln.quench
```
quench(*pots_that_are_still_hot, water_in_litres=10, __at_once__=False)
```
Cools pots.
## `kiln.fire` @kiln.fire
```
kiln.fire(pot: str, *, heat: int = 900, **options) → bool
```
Heats a pot."""

MARKDOWN = """
# Firing

Pass <del>--legacy</del> `--new`.

!!! danger "Mind"

    Hot things.

=== "Stable"

    get four

=== "Nightly"

    get five

## Retry

```py linenums="1" title="run.py"
for n in range(2):
    fire(n)
```
"""
MKDOCS_SETTINGS = {
    "site_name": "Kiln",
    "theme": {"name": "material", "font": False},
    "markdown_extensions": [
        "admonition",
        "pymdownx.superfences",
        {"pymdownx.tabbed": {"alternate_style": True}},
        {"toc": {"permalink": True}},
    ],
}
FROM_MKDOCS = """# Firing @firing
Pass ~~--legacy~~ `--new`.
**Danger:**
**Mind**
Hot things.
**Stable**
get four
**Nightly**
get five
## Retry @retry
run.py
```
for n in range(2):
    fire(n)
```"""

TYPESCRIPT = """
/** Heats a pot.
 * @example
 * ```ts
 * if (cold)
 *   fire([1])
 * ```
 */
export function fire<T>(pots: T[], heat = 900): Set<T> { return new Set(pots) }
"""


@pytest.fixture(scope="module")
def run_generator():
    """Runs a module of `GENERATORS`, which are installed once."""
    folder = TOOLS / "-".join([sys.implementation.cache_tag, *GENERATORS]).replace("==", "-")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "install.lock"):
        if not (folder / "installed").exists():
            command = [sys.executable, "-m", "pip", "install", "-q", "--target", folder]
            subprocess.run([*command, *GENERATORS], check=True)
            (folder / "installed").touch()

    def run(project, *arguments):
        env = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(project)])}
        subprocess.run([sys.executable, "-m", *arguments], cwd=project, env=env, check=True)

    return run


@pytest.fixture(scope="module")
def typedoc():
    return npm_package("typedoc", "0.28.20") / "bin" / "typedoc"


@pytest.mark.parametrize("theme", ["alabaster", "classic", "furo"])
def test_sphinx(run_generator, tmp_path, theme):
    settings = "extensions = ['sphinx.ext.autodoc']\nmaximum_signature_line_length = 70\n"
    write_files(tmp_path, {"conf.py": settings, "kiln.py": MODULE, "index.rst": RESTRUCTURED})
    run_generator(tmp_path, "sphinx", "-q", "-D", f"html_theme={theme}", ".", "site")
    assert as_read((tmp_path / "site/index.html").read_text("utf-8")) == FROM_SPHINX


def test_mkdocs_material(run_generator, tmp_path):
    write_files(tmp_path, {"mkdocs.yml": json.dumps(MKDOCS_SETTINGS), "docs/index.md": MARKDOWN})
    run_generator(tmp_path, "mkdocs", "build", "-q")
    assert as_read((tmp_path / "site/index.html").read_text("utf-8")) == FROM_MKDOCS


def test_typedoc(typedoc, tmp_path):
    options = {"compilerOptions": {"lib": ["es2020"], "types": []}, "files": ["kiln.ts"]}
    write_files(tmp_path, {"kiln.ts": TYPESCRIPT, "tsconfig.json": json.dumps(options)})
    subprocess.run(["node", typedoc, "kiln.ts", "--out", "site"], cwd=tmp_path, check=True)
    read = as_read((tmp_path / "site/functions/fire.html").read_text("utf-8"))
    assert read.startswith(
        "# Function fire @function-fire\n```\nfire<T>(pots: T[], heat?: number): Set<T>\n```\nHeats"
    )
    assert "```\nif (cold)\n  fire([1])\n```" in read
    assert "Theme" not in read
