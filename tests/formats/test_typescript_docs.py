"""The docs of an npm package's symbols, wherever its declarations keep them."""

import pytest

from tests.support.node_modules import NodeProject

FIRE = "export declare function fire(heat: number): void;"


@pytest.fixture
def project(tmp_path):
    return NodeProject(tmp_path)


def read(project, declarations, **files):
    project.install("kiln", {"index.d.ts": declarations} | files)
    return project.symbols("kiln")


def test_a_name_is_deprecated_only_if_all_of_it_is(project):
    symbols = read(
        project,
        """
        /** @deprecated Pass options. */
        export declare function fire(heat: number): void;
        export declare function fire<T extends object = {}>(
            /** How. */
            options: T,
        ): void;
        /** Bakes. @deprecated Use {@link fire}. */
        export declare function bake(): void;
        /** Mentions `@deprecated` only. */
        export declare function cool(): void;
        export { /** @deprecated */ cool as chill };
        """,
    )
    deprecations = {name: symbols[f"kiln.{name}"].deprecation for name in symbols["kiln"].members}
    assert deprecations == {"fire": "", "bake": "Use `fire`.", "cool": "", "chill": "Deprecated."}
    assert symbols["kiln.fire"].signature.splitlines() == [
        "function fire<T>(options: T): void",
        "function fire(heat: number): void",
    ]


DOCUMENTED = """
/**
 * Fires a pot, e.g. a mug. See {@link cool | cooling} and {@link https://example.org the guide}.
 *
 * @category Firing
 * @param {{a: number}} pot - What to
 *   fire.
 * @param [heat=900] In degrees.
 * @returns {Pot} The pot.
 * @example
 * fire(mug, 1200);
 * @example <caption>As a decorator</caption>
 * ```ts
 * @fire
 * class Mug {}
 * ```
 */
export declare function fire(pot: object, heat?: number): object;
"""
MARKDOWN = """\
Fires a pot, e.g. a mug. See cooling and [the guide](https://example.org).

- `pot`: What to fire.
- `heat`: In degrees.

Returns: The pot.

Example:

```js
fire(mug, 1200);
```

Example: As a decorator

```ts
@fire
class Mug {}
```"""


@pytest.mark.parametrize("saved", [DOCUMENTED, "\ufeff" + DOCUMENTED.replace("\n", "\r\n")])
def test_jsdoc_becomes_plain_markdown(project, saved):
    fire = read(project, saved)["kiln.fire"]
    assert fire.doc == MARKDOWN
    assert fire.summary == "Fires a pot, e.g. a mug."


def test_options_written_in_place_are_found_by_their_docs(project):
    symbols = read(project, "export function fire({ a }: { /** Degrees. */ heat: 1; b: 1 }): void;")
    public = {name for name, symbol in symbols.items() if symbol.is_public}
    assert public == {"kiln", "kiln.fire", "kiln.fire(options).heat"}


POINTERS = {
    "typeof": "export declare const bake: typeof fire;",
    "a wrapper": "interface Memo<T> { of: T }\nexport declare const bake: Memo<typeof fire>;",
    "a member": """interface Base { /** Heats the pots. */ fire(heat: number): void }
        interface Kiln extends Base {}
        export declare const bake: Kiln["fire"];""",
    "a call signature": """interface Call { /** Heats the pots. */ (heat: number): void }
        type Bake = Call & { hot: boolean };
        export declare const bake: Bake;""",
}


@pytest.mark.parametrize("declaration", POINTERS.values(), ids=POINTERS)
def test_a_name_that_points_at_another_has_its_doc_and_signature(project, declaration):
    hidden = "/** Heats the pots. */\ndeclare function fire(heat: number): void;\nexport {};\n"
    bake = read(project, hidden + declaration)["kiln.bake"]
    assert bake.summary == "Heats the pots."
    assert "(heat: number): void" in bake.signature


def test_a_bare_deprecation_takes_its_advice_from_the_description(project):
    symbols = read(project, f"/** Heats it. Use `light` instead.\n * @deprecated */ {FIRE}")
    assert symbols["kiln.fire"].deprecation == "Use `light` instead."


def test_a_value_does_not_take_the_doc_of_a_type_that_many_share(project):
    symbols = read(project, "/** A pot. */ interface Pot { a: 1 }\nexport declare const mug: Pot;")
    assert symbols["kiln.mug"].doc == ""


@pytest.mark.parametrize("methods", ["typeof glazes", 'typeof import("./glazes")'])
def test_a_modules_functions_are_the_methods_of_a_type_that_extends_it(project, methods):
    declarations = f"""import * as glazes from "./glazes";
        type Methods = {methods} & {{}};
        export interface Pot extends Methods {{ size: number }}
        export {{}};"""
    files = {"index.d.ts": declarations, "glazes.d.ts": f"/** Heats it. */ {FIRE}"}
    project.install("kiln", files, exports="./index.js")
    fire = project.symbols("kiln")["kiln.Pot.fire"]
    assert (fire.kind, fire.is_public, fire.summary) == ("method", True, "Heats it.")


def test_entry_points_for_old_code_or_own_use_are_minor(project):
    paths = ("gas", "v1", "v2", "internal/gas")
    files = {f"{path}.d.ts": FIRE for path in ("index", *paths)}
    exports = {".": "./index.js"} | {f"./{path}": f"./{path}.js" for path in paths}
    project.install("kiln", files, exports=exports)
    functions = [one for one in project.symbols("kiln").values() if one.kind == "function"]
    assert len(functions) == 5
    assert {one.name for one in functions if one.is_minor} == {
        "kiln/v1.fire",
        "kiln/internal/gas.fire",
    }
