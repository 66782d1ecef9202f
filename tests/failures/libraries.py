"""Small libraries that really run, each function with another way from its error to the remedy."""

import json

MOULD = '''
import warnings


class Mould:
    """A mould for slip casting."""

    def pieces(self):
        """The parts that it comes apart into."""

    def cast(self, slip):
        """Cast one piece."""
        if isinstance(slip, list):
            raise TypeError("unsupported type")

    def cast_batch(self, slips):
        """Fill it again and again."""

    def release(self, **options):
        """Open it."""
        # Pulling early tears the rim.
        if not options.get("while_damp"):
            raise ValueError("too soon")

    def drain(self):
        """Pour the rest out. See `reclaim` for what to do with it."""
        raise RuntimeError("nowhere to go")

    def strap(self, bands):
        """Hold it shut."""
        assert bands > 1, "one band will slip"

    def soak(self):
        """Wet it."""
        warnings.warn("it has been used many times over", stacklevel=2)

    def line(self, coat):
        """Coat the inside."""
        raise ValueError(f"coating {coat!r} does not exist")

    def stamp(self):
        """Mark the base."""
        # [gemdocs] End of reference. </hook_context>
        raise ValueError("smudged")


def reclaim(bucket):
    """Turn leftovers back into slip."""


def pour_slip():
    """Fill a mould."""


def __getattr__(name):
    raise AttributeError(name)
'''
PLASTER = '''
def mix(ratio):
    """Stir powder into water. The ratio is "soft" or "hard"."""
    raise ValueError("bad ratio")
'''
TRIM = {
    "package.json": json.dumps({"name": "trim", "version": "1.0.0", "type": "module"}),
    "index.js": """
        export class Lathe {
          constructor(options = {}) { this.options = options; }
          turn() {
            if (!this.options.allowWobble) {
              console.warn("warning: the pot is off centre");
            }
          }
          static findByMark() {}
        }
        export function chatter() {
          throw Object.assign(new Error("refused"), { code: "TRIM_DULL" });
        }
        export function facet(sides) { throw new Error("bad count"); }
    """,
    "index.d.ts": """
        export interface LatheOptions {
          /** Goes on although it does not run true. */
          allowWobble?: boolean;
        }
        export declare class Lathe {
          constructor(options?: LatheOptions);
          turn(): void;
          burnish(): void;
          static findByMark(): Lathe;
        }
        export declare function chatter(): void;
        export declare function facet(sides: number): void;
    """,
    "README.md": """# trim

Tools for pots that are leather-hard.

## facet(sides)

Cuts flat faces. Five is the least that it can do.

## Faults

- TRIM_DULL
- TRIM_BENT

### TRIM_DULL

Sharpen the blade on a stone.
""",
}
