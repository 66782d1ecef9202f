"""A made-up npm package and its neighbours, to check JavaScript and TypeScript against."""

from gemdocs_hooks.code.typescript import misuses
from tests.support.node_modules import NodeProject

KILN = """
    export interface Options {
        /** The heat to reach. */
        peakHeat?: number;
        /** @deprecated Use `peakHeat`. */
        degrees?: number;
        cooling?: boolean | { hours?: number };
        steps?: { minutes: number }[];
        shelves?: Record<string, { height?: number }>;
        onDone?: (pot: Pot, index: number) => void;
    }
    export interface Pot { glaze(): this; crack(): void; state: { errors: string[] } }
    export interface Mug extends Pot { handle(): void }
    export declare function isMug(pot: Pot): pot is Mug;
    export declare class Kiln<T = Pot> {
        constructor(options?: Omit<Options, "steps">);
        private door;
        static create(): Promise<Kiln>;
        unload(): T;
        unloadAll(): T[];
        /** @deprecated Use `unload()` instead. */
        empty(): T;
    }
    export declare class KilnError extends Error { issues: string[] }
    export declare function fire(options: Options): Promise<Pot>;
    export declare function fireAny<T extends Options>(options: T): void;
    export declare function soak(options: { hours?: number; [more: string]: unknown }): void;
    export declare function dry<T>(options: { fan?: 1 } & (T extends 1 ? {} : { air?: 1 })): void;
    export declare function wet(options: {} | { jug?: 1 }): void;
    export declare function inspect(): { pot: Pot } | { pot?: never };
    export declare const globals: { console?: unknown };
    export declare function cool(options: { hours: number }): void;
    /** @deprecated Pass options. */
    export declare function cool(hours: number): void;
    /** @deprecated Use {@link fire}. */
    export declare function bake(): void;
    export declare function Shelf(props: { height?: number; /** @deprecated */ tall?: 1 }): null;
    export declare namespace tools { interface Tongs { grip(): void } }
"""
KILN_CODE = """
    export class Kiln { unload() {} undeclared() {} }
    export function fire({ peakHeat, secretOption }) {}
    export function hidden() {}
"""
SERVER = """
    declare global { namespace Server { interface Reply {} } }
    interface Reply extends Server.Reply { sendFile(): void }
    type Handler = (request: { url: string }, reply: Reply) => void;
    type ErrorHandler = (error: any, request: { url: string }, reply: Reply) => void;
    declare function server(): { get(path: string, ...handlers: (Handler | ErrorHandler)[]): void };
    export = server;
"""
PLUGIN = """
    import "kiln";
    declare module "kiln" { interface Pot { paint(): void } }
"""
CLAY_CODE = 'Object.defineProperty(exports, "__esModule", {}); exports.wedge = () => {};'
IMPORTS = 'import * as k from "kiln"; import { Kiln, Shelf, fire, type Pot } from "kiln";\n'
JS_IMPORTS = 'import * as k from "kiln"; import { Kiln, fire } from "kiln";\n'


def furnished(folder):
    project = NodeProject(folder)
    files = {
        "index.d.ts": KILN,
        "index.js": KILN_CODE,
        "gas.d.ts": "export declare function ignite(): void;",
        "gas.js": "export function ignite() {}",
        "styles/dark.css": "",
    }
    exports = {".": "./index.js", "./gas": "./gas.js", "./styles/*": "./styles/*"}
    project.install("kiln", files, type="module", exports=exports)
    project.install("server", {"index.d.ts": SERVER, "index.js": "", "lib/deep.js": ""})
    project.install("kiln-paint", {"index.d.ts": PLUGIN}, peerDependencies={"kiln": "2"})
    project.install("clay", {"index.d.ts": "export function wedge(): void;", "index.js": CLAY_CODE})
    project.install("react", {"index.d.ts": "export {};"})
    return project


def check(project, code, name="app.tsx"):
    return misuses(code, str(project.folder / "src" / name), project.table_for, project.additions)


def names(project, code, name="app.tsx"):
    return [misuse.name for misuse in check(project, code, name)]
