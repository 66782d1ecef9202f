"""An npm package's symbols, from its declarations or from its code."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gemdocs_hooks.build.formats.typescript import program
from tests.support.node_modules import NodeProject

FIRE = "export declare function fire(heat: number): void;"


@pytest.fixture
def project(tmp_path):
    return NodeProject(tmp_path)


def read(project, declarations, **files):
    project.install("kiln", {"index.d.ts": declarations} | files)
    return project.symbols("kiln")


def public(symbols):
    return {name for name, symbol in symbols.items() if symbol.is_public}


ENTRIES = {
    "types": ({"types": "out/a.d.ts"}, "out/a.d.ts", "kiln"),
    "beside main": ({"main": "out/a.js"}, "out/a.d.ts", "kiln"),
    "conditions": (
        {"exports": {"require": "./a.cjs", "import": {"types": "./b.d.mts"}}},
        "b.d.mts",
        "kiln",
    ),
    "beside a target": ({"exports": {"./hot": "./out/a.mjs"}}, "out/a.d.mts", "kiln/hot"),
    "pattern": ({"exports": {"./k/*": "./out/*.js"}}, "out/gas.d.ts", "kiln/k/gas"),
    "versioned condition": (
        {"exports": {"types@<4.0": "./old.d.ts", "types@>=4.0": "./new.d.ts"}},
        "new.d.ts",
        "kiln",
    ),
    "typesVersions": (
        {"typesVersions": {"<=4.9": {"*": ["old/*"]}, ">=5.0": {"*": ["ts5/*"]}}},
        "ts5/index.d.ts",
        "kiln",
    ),
    "no exports": ({}, "server/index.d.ts", "kiln/server"),
    "source": ({"exports": "./src/a.ts"}, "src/a.ts", "kiln"),
}


@pytest.mark.parametrize(("manifest", "file", "module"), ENTRIES.values(), ids=ENTRIES)
def test_entry_points_are_found(project, manifest, file, module):
    wrong = "export declare const wrong: 1;"
    project.install("kiln", {"old.d.ts": wrong, "old/index.d.ts": wrong, file: FIRE}, **manifest)
    symbols = project.symbols("kiln")
    assert symbols[module].members == {"fire": f"{module}.fire"}
    assert symbols[f"{module}.fire"].file == file


def test_a_package_without_declarations_has_those_of_its_types_package(project):
    project.install("@pot/kiln", {"index.js": "exports.other = 1"})
    project.install("@types/pot__kiln", {"index.d.ts": FIRE})
    assert project.symbols("@pot/kiln")["@pot/kiln.fire"].file == "@types/pot__kiln:index.d.ts"
    assert project.symbols("@types/pot__kiln")["@pot/kiln.fire"].file == "index.d.ts"


def test_ambient_modules_share_their_symbols(project):
    declarations = """
        declare module "fs" {
            function read(): void;
            global { var shared: number; }
        }
        declare module "node:fs" { export * from "fs"; }
    """
    files = {"index.d.ts": '/// <reference path="fs.d.ts" />', "fs.d.ts": declarations}
    project.install("@types/node", files)
    symbols = project.symbols("@types/node")
    assert symbols["node:fs"].members == symbols["fs"].members == {"read": "fs.read"}
    assert symbols["node:fs"].is_closed
    assert "node.shared" in symbols
    assert project.skipped == {}


def test_a_declaration_has_one_name_whatever_leads_to_it(project):
    files = {
        "index.d.ts": """
            import * as k from "./all.js";
            export * from "./all.js";
            export { k };
        """,
        "all.d.ts": 'export { a as Kiln, a as Oven } from "./chunk-X1.js";',
        "chunk-X1.d.ts": "declare class Kiln$1 { fire(): Kiln$1 } export { Kiln$1 as a };",
        "extra.d.ts": 'export { Kiln as Furnace } from "./all.js";',
    }
    project.install("kiln", files, exports={".": "./index.js", "./extra": "./extra.js"})
    symbols = project.symbols("kiln")
    assert public(symbols) == {"kiln", "kiln.k", "kiln.Kiln", "kiln.Kiln.fire"}
    assert symbols["kiln.Kiln.fire"].signature == "fire(): Kiln"
    table = project.table_for("kiln")
    for spelling in ("kiln.Oven.fire", "kiln.k.Kiln.fire", "kiln/extra.Furnace.fire"):
        assert table.resolve(spelling).name == "kiln.Kiln.fire"


def test_a_facade_names_what_its_neighbour_declares(project):
    core = """
        export interface Reply { /** Sends it. */ send(): this }
        export declare class Client {}
    """
    facade = """
        import * as core from "core";
        /** Makes an app. */
        declare function e(): e.Reply;
        declare namespace e {
            interface Reply extends core.Reply {}
            export import Client = core.Client;
        }
        export = e;
    """
    project.install("core", {"index.d.ts": core})
    project.install("kiln", {"index.d.ts": facade}, dependencies={"core": "2"})
    symbols = project.symbols("kiln")
    assert public(symbols) == {"kiln", "kiln.Reply", "kiln.Reply.send", "kiln.Client"}
    assert symbols["kiln"].signature == "function kiln(): kiln.Reply"
    assert symbols["kiln"].summary == "Makes an app."
    assert symbols["kiln.Reply.send"].file == "core:index.d.ts"


def test_merged_declarations_and_augmentations_are_one_symbol(project):
    main = """
        /// <reference path="more.d.ts" />
        export = _;
        declare const _: _.Static;
        declare namespace _ { interface Static { map(): void } interface Static { zip(): void } }
    """
    more = """
        import _ = require("./index");
        declare module "./index" { interface Static { pick(): void } }
    """
    symbols = read(project, main, **{"more.d.ts": more})
    assert set(symbols["kiln.Static"].members.values()) == {"kiln.map", "kiln.zip", "kiln.pick"}


def test_a_default_export_has_the_name_that_people_give_it(project):
    files = {
        "link.d.ts": "export default function Link(): void;",
        "use-heat.d.ts": "export default function (): void;",
    }
    symbols = read(project, FIRE, **files)
    assert symbols["kiln/link"].members == {"default": "kiln/link.Link"}
    assert symbols["kiln/use-heat"].members == {"default": "kiln/use-heat.useHeat"}


def test_members_are_inherited_through_bases_intersections_and_aliases(project):
    read(
        project,
        """
        interface Base { heat: number }
        export type Options = Partial<Base> & { hours: number };
        export class Kiln { static make(): Promise<Kiln>; options: Options }
        export class GasKiln extends Kiln {}
        """,
    )
    table = project.table_for("kiln")
    assert set(table.members(table.get("kiln.Options"))) == {"heat", "hours"}
    assert table.resolve("kiln.GasKiln.make.options.heat").signature == "heat: number"


def test_a_protected_member_is_offered_only_if_it_has_a_doc(project):
    members = "/** Runs first. */ protected warm(): void; protected vent(): void;"
    found = public(read(project, f"export declare class Kiln {{ {members} }}"))
    assert found == {"kiln", "kiln.Kiln", "kiln.Kiln.warm"}


CLOSEDNESS = {
    "interface X { a: 1 }": True,
    "interface B { b: 1 } interface X extends B { a: 1 }": True,
    "type X = { a: 1 } | { b: 1 }": True,
    "interface X<in out T> { a: import('./index').X<T>[]; abstract?: 1; using(): 1 }": True,
    "interface X<A, // why\n in out T> { a: 1 }": True,
    "interface X { a: 1; [key: string]: 1 }": False,
    "interface X {}": False,
    "class X extends Error { a: 1 }": False,
    "type X = { [K in 'a' | 'b']: 1 }": False,
    "type X<T> = T & { a: 1 }": False,
    "type X<T> = T extends string ? T : { a: 1 }": False,
    "declare global { namespace G { interface B { b: 1 } } } interface X extends G.B {}": False,
    "import { B } from 'absent'; interface X extends B { a: 1 }": False,
    "interface X { a: 1; b: %% }": False,
    "type X = X & { a: 1 }": False,
}


@pytest.mark.parametrize(("declarations", "is_closed"), CLOSEDNESS.items())
def test_a_type_is_closed_only_if_all_its_members_are_known(project, declarations, is_closed):
    read(project, declarations + "\nexport declare const other: 1;")
    table = project.table_for("kiln")
    assert table.is_closed(table.get("kiln.X")) is is_closed


@pytest.mark.parametrize(
    ("more", "is_closed"),
    [
        ("export * from './index';", True),
        ("export type * from './index';", True),
        ("export * from 'absent';", False),
        ("export * from '../../outside';", False),
        ("export %%", False),
    ],
)
def test_a_module_is_closed_only_if_all_its_exports_are_known(project, more, is_closed):
    project.write({"outside.d.ts": "export declare const secret: 1;"})
    module = read(project, f"{FIRE}\n{more}")["kiln"]
    assert module.is_closed is is_closed
    assert set(module.members) == {"fire"}


def test_a_module_that_is_another_as_require_gives_it_is_open(project):
    project.install("core", {"index.d.ts": "export default class Core { static OPEN: 1 }"})
    module = read(project, 'import core = require("core"); export = core;')["kiln"]
    assert not module.is_closed
    assert not module.value_type


SCRIPTS = {
    "module": "/** Fires. */ export function fire(heat) {}",
    "arrow": "/** Fires. */ const fire = (heat) => {}; export { fire };",
    "exports": "/** Fires. */ exports.fire = function (heat) {};",
    "object": "/** Fires. */ function fire(heat) {}\nmodule.exports = { fire };",
    "required": "module.exports = require('./lib/fire');",
    "picked": "const { fire } = require('./lib/fire.js'); module.exports = { fire: fire };",
    "compiled": "__exportStar(require('./lib/fire'), exports);",
    "function": "module.exports = kiln; function kiln() {}\n/** Fires. */ kiln.fire = (heat) => 1;",
}


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_a_package_without_declarations_gives_its_exports_and_stays_open(project, script):
    project.install("kiln", {"index.js": script, "lib/fire.js": SCRIPTS["exports"]})
    symbols = project.symbols("kiln")
    assert symbols["kiln.fire"].signature == "function fire(heat)"
    assert symbols["kiln.fire"].doc == "Fires."
    assert not symbols["kiln"].is_closed


def test_a_bad_file_costs_only_itself_and_is_named(project):
    project.write({"private.d.ts": "export declare const secret: 1;"})
    stars = "export * from './link'; export * from './broken'; export * from './deep';"
    deep = "export namespace a {" * 3000 + "}" * 3000
    project.install("kiln", {"index.d.ts": FIRE + stars, "broken.d.ts": "\n%%", "deep.d.ts": deep})
    (project.folder / "node_modules/kiln/link.d.ts").symlink_to("../../private.d.ts")
    assert public(project.symbols("kiln")) == {"kiln", "kiln.fire"}
    assert project.skipped == {
        "link.d.ts": "it is a link to a place outside the package",
        "broken.d.ts": "line 2 does not parse, so some names may be left out",
        "deep.d.ts": "it is nested too deeply",
    }


def test_a_package_past_the_limit_keeps_what_was_read(project, monkeypatch):
    monkeypatch.setattr(program, "MOST_BYTES", 5)
    symbols = read(project, FIRE + "export * from './dist/a';", **{"dist/a.d.ts": "export {};"})
    assert set(symbols["kiln"].members) == {"fire"}
    assert not symbols["kiln"].is_closed
    assert list(project.skipped) == ["dist/a.d.ts"]


def test_types_that_double_at_each_step_end_open(project):
    steps = "".join(f"type A{n + 1} = A{n} & Omit<A{n}, 'b'>;" for n in range(100))
    symbols = read(project, f"type A0 = {{ a: 1 }}; {steps} export declare const other: 1;")
    assert symbols["kiln.A2"].is_closed
    assert not symbols["kiln.A100"].is_closed


PIECES = """export default declare namespace module global interface class type const function
    import from as extends typeof keyof infer new static enum A B a.B "./index" "kiln" * = => ? : ;
    , | & < > ( ) [ ] { } {} /**@deprecated*/ module.exports require("./index") import("./index")"""


@settings(
    max_examples=300,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=25),
    st.sampled_from(["index.d.ts", "index.js"]),
)
def test_any_file_gives_symbols_whose_references_hold(project, pieces, name):
    package = name.replace(".", "-")
    project.install(package, {name: " ".join(pieces)})
    symbols = project.symbols(package)
    for symbol in symbols.values():
        assert {*symbol.members.values(), *symbol.bases, symbol.value_type} <= {*symbols, ""}
