"""A project with a small Python library and a small npm package, both of which really run."""

import json
from pathlib import Path

from tests.support.python_site import install, make_environment, write_files

KILN = '''
import warnings


class CrackError(Exception):
    """A pot has cracked. Dry it for longer."""


class Kiln:
    """A kiln that fires pots.

    Args:
        allow_overloading: Whether the shelves may hold more pots than they were made for.
    """

    def __init__(self, allow_overloading=False):
        self.allow_overloading = allow_overloading

    def fire(self, pot, *, cone=6, candle=False):
        """Fire a pot.

        Args:
            pot: The thing to be fired, which has been shaped, trimmed and left on a board.
            cone: How hot it gets, on the pyrometric scale that potters use for stoneware.
            candle: Warm it overnight first, which drives out whatever water is left in it.
        """
        if pot == "wet" and not candle:
            raise CrackError("the pot burst")
        return pot

    def bake(self, pot):
        """Fire a pot."""
        warnings.warn("bake() is deprecated; use fire() instead.", DeprecationWarning, 2)

    def stack(self, pots):
        """Put pots on the shelves."""
        _check(len(pots) < 3 or self.allow_overloading)

    def each(self, action):
        """Do something to each pot."""
        return action({"name": "jug"})

    def load(self, path):
        """Read a firing schedule."""
        return open(path).read()

    def shelf(self, name):
        """The shelf of this name."""
        raise KeyError(name)

    def cool(self):
        """Let it cool."""
        raise RuntimeError("E7, see https://kiln.test/faults#e7")


def _check(is_fine):
    if not is_fine:
        raise ValueError("the kiln is overloaded")
'''
GLAZE = {
    "package.json": json.dumps({"name": "glaze", "version": "2.0.0", "type": "module"}),
    "index.js": """
        export function dip(pot, options = {}) {
          if (!options.waxFoot) {
            throw new RangeError("it stuck to the shelf");
          }
        }
        export function eachPot(action) { action({}); }
        export function brushOn(pot) {}
    """,
    "index.d.ts": """
        export interface DipOptions {
          /** Keeps the base bare, so that nothing runs onto the kiln's furniture. */
          waxFoot?: boolean;
        }
        /** Dips a pot in the bucket. */
        export declare function dip(pot: string, options?: DipOptions): void;
        /** Visits each pot. */
        export declare function eachPot(action: (pot: any) => void): void;
        /** Paints glaze on a pot. */
        export declare function brushOn(pot: string): void;
    """,
}


def make_pottery(project: Path) -> Path:
    """Gives its site-packages."""
    site = make_environment(project / ".venv")
    install(site, "kiln", {"kiln/__init__.py": KILN}, "1.0")
    write_files(project / "node_modules/glaze", GLAZE)
    manifests = {
        "pyproject.toml": '[project]\nname = "studio"\ndependencies = ["kiln"]\n',
        "package.json": json.dumps({"type": "module", "dependencies": {"glaze": "2.0.0"}}),
    }
    write_files(project, manifests)
    return site
