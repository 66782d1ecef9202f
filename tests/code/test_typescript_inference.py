"""Values whose type follows from a call's arguments, or from the file's own declarations."""

import pytest

from gemdocs_hooks.code.typescript import misuses
from tests.support.node_modules import NodeProject

KILN = """
    export interface Pot { glaze(): void }
    export interface Door { open(): void }
    interface Events { fired: [pot: Pot]; opened: [door: Door] }
    export declare class Kiln {
        static create(): Kiln;
        unload(): Pot;
        on<K extends keyof Events>(event: K, listener: (...args: Events[K]) => void): this;
        on(event: string, listener: (...args: any[]) => void): this;
        once(event: "fired", listener: (pot: Pot) => void): this;
        once(event: string, listener: (...args: any[]) => void): this;
    }
    export declare function hold<T>(value: T | null): { current: T };
    export declare enum HeatLevels { Low }
    export interface HeatOptions { peak?: number }
    export declare function fire(): void;
    export declare function throwPot(): Pot;
    export declare const TopShelf: 1;
    /** @deprecated Use the plain constants. */
    export declare const Places: { Top: 1 };
    export declare class Wheel { constructor(options: { glazeMixers?: 1 }); spin(): void }
    export declare class ClayModule { wedge(): void }
    export declare class GlazeModule { mix(): void }
    export interface Lid { fit(): void }
    export declare const Lid: { new (): Lid };
    interface Baker { /** @deprecated Use `fire`. */ (heat: number): void }
    /** @deprecated Use `fire`. */
    export declare const bake: Baker;
    interface Gas { jets: 1 }
    interface Wood { /** @deprecated */ logs: 1 }
    export type Fuel = Gas | Wood;
    export declare const sieve: { (): void; mesh: number };
"""
CODE = "export class Kiln { unload() {} }\nclass Door {\n open() {}\n}\nexport function fire() {}"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = NodeProject(tmp_path_factory.mktemp("project"))
    project.install("kiln", {"index.d.ts": KILN, "index.js": CODE}, type="module")
    facade = {"index.d.ts": 'export * from "kiln";', "index.js": 'export * from "kiln";'}
    project.install("pottery", facade, type="module", dependencies={"kiln": "2"})
    gathered = 'import * as all from "./base.js"; export default all;'
    base = {"base.d.ts": "/** Mixes. */ export function mix(): void", "base.js": ""}
    project.install("slip", {"index.d.ts": gathered, "index.js": gathered, **base}, type="module")
    project.install("wheel", {"index.js": "exports.spin = () => {}"})
    project.install("@types/wheel", {"index.d.ts": "export function turn(): void"})
    kinds = 'export * as Kind from "./kinds.js";'
    cones = {"index.d.ts": f"{kinds} export type Kind = 1;", "index.js": kinds}
    project.install("cones", cones | {"kinds.d.ts": "export const LOW: 1"}, type="module")
    platform = "export {}; declare global { interface Pot extends Other {} }"
    project.install("platform", {"index.d.ts": platform})
    return project


def check(project, code, name="app.ts"):
    code = f'import {{ Kiln, hold }} from "kiln"; import * as k from "kiln";\n{code}'
    return misuses(code, str(project.folder / name), project.table_for, project.additions)


TYPESCRIPT = {
    'new Kiln().on("fired", (pot) => pot.open())': ["kiln.Pot.open"],
    'new Kiln().once("fired", (pot) => pot.open())': ["kiln.Pot.open"],
    'import { Lid } from "kiln"; new Lid(); function f(Pot) { new Pot() }': [],
    'new Kiln().on("opened", (door) => door.open()).on("mine", (any) => any.gone())': [],
    "hold<k.Pot>(null).current.gone()": ["kiln.Pot.gone"],
    "hold<Mine>(null).current.gone(); hold(mine).current.gone()": [],
    "class Big extends Kiln {} Big.make()": ["kiln.Kiln.make"],
    "class Big extends Kiln { f() { this.empty() } }": ["kiln.Kiln.empty"],
    "class Big extends Kiln { empty() {} unload() {} } new Big().empty(); new Big().unload().a": [],
    "class Big extends Kiln { constructor(public size: 1) { super() } } new Big(1).size": [],
    "interface Big { empty(): void } class Big extends Kiln {} new Big().empty()": [],
    "@mixed class Big extends Kiln {} new Big().empty()": [],
    "async function make(): Promise<Kiln> {} (await make()).empty()": ["kiln.Kiln.empty"],
    "const make = (): Kiln => mine; make().empty()": ["kiln.Kiln.empty"],
    'let pot: import("kiln").Pot; type Made = typeof import("kiln").fire': [],
    'import { Kind } from "cones"; Kind.LOW': [],
    "k.bake(1)": ["kiln.bake"],
    "const fuel: k.Fuel = { logs: 1 }": ["kiln.Wood.logs"],
    "function make(): Mine; function make(): Kiln {} make().empty()": [],
}
JAVASCRIPT = {
    "let kiln; before(() => { kiln = new Kiln() }); kiln.empty()": ["kiln.Kiln.empty"],
    "let kiln; kiln = new Kiln(); kiln = other; kiln.empty()": [],
    "class A { f() { this.a = new Kiln() } g() { this.a.empty() } }": ["kiln.Kiln.empty"],
    "class A { f() { this.a = new Kiln() } } class B { g() { this.a.empty() } }": [],
    "class Big extends Kiln { f() { this.empty() } }": [],
    "new Kiln().open()": ["kiln.Kiln.open"],
    "k.sieve.shake()": ["kiln.sieve.shake"],
    'import { HeatOptions } from "kiln"; new HeatOptions()': ["kiln.HeatOptions"],
    'const whole = require("kiln"); whole()': ["kiln()"],
    'import { open } from "pottery"; import { fire } from "pottery"': ["pottery.open"],
}


@pytest.mark.parametrize(("code", "expected"), TYPESCRIPT.items())
def test_in_typescript(project, code, expected):
    assert [misuse.name for misuse in check(project, code)] == expected


@pytest.mark.parametrize(("code", "expected"), JAVASCRIPT.items())
def test_in_javascript(project, code, expected):
    assert [misuse.name for misuse in check(project, code, "app.js")] == expected


FIXES = {
    'import { Pot } from "kiln"; new Pot()': "not a value. These give one: `throwPot`",
    'import { shelves } from "kiln"; shelves.ShelfTop': "Nearest to `ShelfTop`: `TopShelf`",
    'import { Places } from "kiln"; Places.Top': "Nearest to `Top`: `TopShelf`",
    "new k.Wheel({}).addGlazeMixer()": "Its constructor takes `glazeMixers`",
    'import { mix } from "slip"': 'default export has it: `import a from "slip"`, then `a.mix`.',
    'import * as slip from "slip"; slip.mix()': "`slip` exports no `mix`. Its default export",
    'import { spin } from "wheel"': "wheel 2.0.0 (by @types/wheel) declares no `wheel.spin`",
    "new k.ClayModule().mix()": "It has `kiln.GlazeModule.mix`",
}


@pytest.mark.parametrize(("code", "fix"), FIXES.items())
def test_how_the_code_uses_a_name_leads_to_its_successor(project, code, fix):
    (misuse,) = check(project, code)
    assert fix in misuse.cause


def test_an_enumeration_can_stand_in_for_a_value_and_an_interface_cannot(project):
    (misuse,) = check(project, 'import { Heat } from "kiln"; Heat.LOW')
    assert "`HeatLevels`" in misuse.cause
    assert "HeatOptions" not in misuse.cause
