"""What the check of JavaScript and TypeScript reports, and above all what it does not."""

import os
import site
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemdocs_hooks.code import file_search
from gemdocs_hooks.code.typescript import misuses
from tests.support.node_kiln import IMPORTS, JS_IMPORTS, check, furnished, names
from tests.support.packages import ROOT


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return furnished(tmp_path_factory.mktemp("project"))


@pytest.fixture
def project(tmp_path):
    return furnished(tmp_path)


STALE = {
    'import { fireAll } from "kiln"': ("kiln.fireAll", "`fireAny`"),
    'export { ignite } from "kiln"': ("kiln.ignite", "`kiln/gas.ignite`"),
    'import { ignite } from "kiln/oil"': ("kiln/oil", "`kiln/gas.ignite`"),
    'import "kiln/styles/light.css"': ("kiln/styles/light.css", "has no module"),
    'import "server/lib/gone"': ("server/lib/gone", "has no module"),
    'import cool from "kiln"': ("kiln.default", 'import { cool } from "kiln"'),
    'import wedge from "clay"; wedge()': ("clay.default", 'import { wedge } from "clay"'),
    'import { bake as b } from "kiln"': ("kiln.bake", "Use `fire`."),
    'const { bake } = await import("kiln")': ("kiln.bake", "Use `fire`."),
    'import("kiln").then((kiln) => kiln.fireAll())': ("kiln.fireAll", "`fireAny`"),
    'import old = require("kiln"); old.fireAll()': ("kiln.fireAll", "`fireAny`"),
    "let tongs: k.tools.Tong": ("kiln.tools.Tong", "`Tongs`"),
    "new Kiln().empty()": ("kiln.Kiln.empty", "Use `unload()` instead."),
    "new Kiln().unload; (await Kiln.create()).unload().glazed()": ("kiln.Pot.glazed", "`glaze`"),
    "const pot = await fire({}); pot.glaze().glaze().cracks()": ("kiln.Pot.cracks", "`crack`"),
    "function f(pot: Pot | null) { const { errors } = pot! }": ("kiln.Pot.errors", "state.errors"),
    "function f(a: Kiln) { for (const p of a.unloadAll()) p.glazed }": ("kiln.Pot.glazed", "glaze"),
    "(all: Pot[]) => all.map((pot) => pot.glazed())": ("kiln.Pot.glazed", "`glaze`"),
    "class A { constructor(private a: Kiln) {} f() { this.a.empty() } }": (
        "kiln.Kiln.empty",
        "Use",
    ),
    "fire({ onDone: (pot) => pot.glazed() })": ("kiln.Pot.glazed", "`glaze`"),
    "fire({ onDone({ glazed }) {} })": ("kiln.Pot.glazed", "`glaze`"),
    "try { a(); b() } catch (e) { if (e instanceof k.KilnError) e.issue }": (
        "kiln.KilnError.issue",
        "`issues`",
    ),
    "fire({ maxHeat: 1 })": ("fire(options).maxHeat", "It takes `peakHeat`"),
    "k.fireAny({ degrees: 1 })": ("fireAny(options).degrees", "Use `peakHeat`."),
    "new Kiln({ steps: [] })": ("Kiln(options).steps", "takes no `steps`"),
    "fire({ cooling: { hour: 1 } })": ("fire(options).cooling.hour", "`hours`"),
    "fire({ steps: [{ mins: 1 }] })": ("fire(options).steps.mins", "`minutes`"),
    "fire({ shelves: { top: { high: 1 } } })": ("fire(options).shelves.top.high", "`height`"),
    "const options: k.Options = { maxHeat: 1 }": ("kiln.Options.maxHeat", "`peakHeat`"),
    "try { a(); fire({ maxHeat: 1 }) } catch {}": ("fire(options).maxHeat", "`peakHeat`"),
    "fire({}).glaze()": ("fire().glaze", "Use `(await fire()).glaze`."),
    "k.dry({ speed: 1 })": ("dry(options).speed", "`fan`"),
    "k.inspect().pot.glazed()": ("kiln.Pot.glazed", "`glaze`"),
    "(error: k.KilnError) => error.problems": ("kiln.KilnError.problems", "`issues`"),
    "const pot = await fire<1>({}); pot.glazed()": ("kiln.Pot.glazed", "`glaze`"),
    "k.cool(3)": ("kiln.cool()", "this form of `kiln.cool()`: Pass options."),
    "<Shelf high={1} />": ("Shelf(props).high", "`height`"),
    "<k.Shelf tall={1}></k.Shelf>": ("k.Shelf(props).tall", "deprecates"),
}


@pytest.mark.parametrize(("code", "expected"), STALE.items())
def test_a_stale_use_gets_its_line_version_and_fix(shared, code, expected):
    (misuse,) = check(shared, IMPORTS + code)
    assert (misuse.line, misuse.name) == (2, expected[0])
    assert " 2.0.0" in misuse.cause
    assert expected[1] in misuse.cause


VALID = [
    "fire({ peakHeat: 1, cooling: true, ...more, [key]: 1 }).finally(done)",
    "k.fireAny({ mine: 1 }); k.soak({ mine: 1 }); k.wet({ mine: 1 }); k.dry({ air: 1 })",
    "const options = { mine: 1 }; fire(options)",
    "k.cool({ hours: 1 }); k.cool(either); k.cool(...rest)",
    "fire.call(null); Kiln.prototype; new Kiln().toString(); new Kiln().door",
    "(pot: Pot) => pot.paint()",
    "(kiln: Kiln<Mine>) => kiln.unload().mine()",
    "function f(k) { k.gone() } function g() { { var Kiln } Kiln.gone }",
    "{ const { fire } = mine; fire({ gone: 1 }) } for (const k of all) k.gone",
    "try { a() } catch (k) { k.gone } [1].map(k => k.gone); (function k() { k.gone })",
    "function f<Pot>(pot: Pot) { pot.gone }",
    "let kiln = new Kiln(); kiln = other; kiln.gone()",
    "(k as any).gone(); (new Kiln() as Mine).gone(); fire({ gone: 1 } as any)",
    "if ('gone' in k) k.gone()",
    "if (typeof k.gone === 'function') k.gone(); k.lost?.()",
    "(k.fire ?? k.bake)()",
    "if (version < 2) k.bake()",
    "try { k.gone() } catch { k.bake() }",
    'try { a(); require("kiln/oil") } catch {} import("kiln/oil").catch(b)',
    "// @ts-expect-error\nk.gone()",
    "(pot: Pot) => { if (k.isMug(pot)) { const mug = pot; mug.handle() } }",
    "(pot: Pot) => pot instanceof Mug && pot.handle()",
    'import "kiln/styles/dark.css"; import "server/lib/deep"; import "kiln/gas?raw"',
    'import { gone } from "./kiln"; import { lost } from "not-installed"',
    'function f(require) { require("kiln/oil") }',
    'const text = `import { gone } from "kiln"`; // k.gone()',
    '<Shelf key="a" data-x="1" {...props}><div gone="1" /></Shelf>',
    'import server from "server"; server().get("/", (request, reply) => reply.flash())',
    'import clay from "clay"; clay.wedge()',
    "new Kiln()._internal",
    "const pot = await fire<1>({}); pot.glaze(); await fire<1>({}).then(a).catch(b)",
    "k.gone(); function (",
    "const a = a.b; a.c",
    "new Kiln().unload" + "().glaze" * 3000,
]


@pytest.mark.parametrize("code", VALID, ids=lambda code: code[:60])
def test_working_guarded_or_unknown_code_gets_nothing(shared, code):
    assert names(shared, IMPORTS + code) == []


IN_JAVASCRIPT = {
    'const { gone } = require("kiln")': ["kiln.gone"],
    'require("kiln").ignite()': ["kiln.ignite"],
    '/** @type {import("kiln").Options} */\nexport default { gone: 1 }': ["kiln.Options.gone"],
    "new Kiln().paint()": ["kiln.Kiln.paint"],
    "new Kiln().gone()": ["kiln.Kiln.gone"],
    "fire({ gone: 1 })": ["fire(options).gone"],
    'require("server")().get("/", (request, reply) => reply.sendfile())': ["server.Reply.sendfile"],
    "k.hidden(); new Kiln().undeclared(); fire({ secretOption: 1 })": [],
    "log(new Kiln().gone.deeper); k.globals.addEventListener()": [],
    "fire({ mine: 1 }); log(saved.mine)": [],
    "const kiln = new Kiln(); kiln.mine = () => {}; kiln.mine()": [],
    "if (k.gone) k.gone(); const { lost = 1 } = k": [],
    "try { a(); k.gone() } catch {}": [],
}


@pytest.mark.parametrize(("code", "expected"), IN_JAVASCRIPT.items())
def test_javascript_is_held_only_to_what_runs(shared, code, expected):
    assert names(shared, JS_IMPORTS + code, "app.mjs") == expected


def test_typescript_is_held_to_the_declarations(shared):
    (misuse,) = check(shared, JS_IMPORTS + "k.hidden()", "app.ts")
    assert misuse.cause.startswith("kiln 2.0.0 declares no `kiln.hidden`.")


OWN_FILES = {
    "augmentation": ("app.ts", "a.d.ts", 'declare module "kiln" { interface Kiln { gone(): 1 } }'),
    "new base": ("app.ts", "a.ts", 'declare module "kiln" { interface Kiln extends Mine {} }'),
    "patch": ("app.js", "lib/patch.js", "Kiln.prototype.gone = function () {}"),
    "alias": ("app.ts", "tsconfig.json", '{"compilerOptions": {"paths": {"kiln": ["./a"],},}} //'),
    "base folder": ("app.ts", "tsconfig.json", '\ufeff{"extends": "./base"}'),
}


@pytest.mark.parametrize(("name", "file", "text"), OWN_FILES.values(), ids=OWN_FILES)
def test_the_project_may_add_to_a_package_or_replace_it(project, name, file, text):
    code = JS_IMPORTS + "new Kiln().gone()"
    project.write({"base.json": '{"compilerOptions": {"baseUrl": "src"}}', "src/kiln/index.ts": ""})
    assert names(project, code, name) == ["kiln.Kiln.gone"]
    project.write({file: text})
    assert names(project, code, name) == []


def test_a_project_too_large_to_search_proves_no_member_missing(project, monkeypatch):
    monkeypatch.setattr(file_search, "MOST_ENTRIES", 1)
    code = IMPORTS + "new Kiln().gone()\nk.bake()\nk.fireAll()"
    assert names(project, code) == ["kiln.bake", "kiln.fireAll"]


def test_each_of_several_names_is_looked_for_in_the_packages_code(shared):
    uses = "kiln.undeclared(); kiln.gone(); kiln.undeclared(); kiln.lost(); kiln.hidden;"
    code = f'import {{ Kiln }} from "kiln"; const kiln = new Kiln(); {uses}'
    found = misuses(code, str(shared.folder / "several.js"), shared.table_for)
    assert [one.name for one in found] == ["kiln.Kiln.gone", "kiln.Kiln.lost"]


def test_a_missing_path_leads_to_the_entry_point_that_ends_alike(shared):
    code = 'import { fire } from "kiln/lib/gas";'
    (misuse,) = misuses(code, str(shared.folder / "deep.js"), shared.table_for)
    assert "Its entry points include `kiln/gas`." in misuse.cause


def test_a_pipe_or_a_link_in_the_project_is_not_read(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "a.ts"
    outside.write_text(OWN_FILES["augmentation"][2])
    (project.folder / "link.ts").symlink_to(outside)
    os.mkfifo(project.folder / "pipe.ts")
    os.mkfifo(project.folder / "tsconfig.json")
    assert names(project, IMPORTS + "new Kiln().gone()") == ["kiln.Kiln.gone"]


def test_each_line_is_told_however_the_file_was_saved(shared):
    code = IMPORTS + "const 名 = 'é'\nk.bake(); k.bake()\n\nk\n  .bake()\n"
    for saved in (code, "\ufeff" + code.replace("\n", "\r\n")):
        assert [misuse.line for misuse in check(shared, saved, "App.TS")] == [3, 6]


def test_the_replacement_comes_with_its_signature(shared):
    (misuse,) = check(shared, IMPORTS + "fire({ maxHeat: 1 })")
    assert misuse.instead[0].signature == "peakHeat?: number"
    assert misuse.instead[0].summary == "The heat to reach."


IN_A_HOOK = """
import os, sys
root, table, code, *libraries = sys.argv[1:]
sys.path += [root, *libraries]
from gemdocs_hooks.code.typescript import misuses
from gemdocs_hooks.core.symbols import SymbolTable
found = misuses(code, "/a/app.ts", lambda path: SymbolTable(table) if path == "kiln" else None)
print(len(found), *sorted({"re", "json", "typing", "enum", "tree_sitter"} & sys.modules.keys()))
print("gemdocs_hooks.code.typescript.grammar" in sys.modules)
import re, tree_sitter, tree_sitter_typescript
language = tree_sitter.Language(tree_sitter_typescript.language_tsx())
tree_sitter.Query(language, '((identifier) @name (#match? @name "a"))')
"""


@pytest.mark.parametrize(
    ("code", "printed"),
    [(IMPORTS + "k.bake(); k.gone()", "2 True"), ('import a from "./kiln"', "0 False")],
)
def test_a_hook_loads_little_and_leaves_tree_sitter_usable(shared, code, printed):
    shared.table_for("kiln")
    arguments = [ROOT, shared.table_paths["kiln"], code, *site.getsitepackages()]
    command = [sys.executable, "-I", "-S", "-c", IN_A_HOOK, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.split() == printed.split()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*STALE, *VALID[:-1], *IN_JAVASCRIPT]), max_size=4), st.data())
def test_any_mixture_is_checked_and_told_by_line(shared, statements, data):
    code = IMPORTS + ";\n".join(statements)
    found = check(shared, code, data.draw(st.sampled_from(["a.ts", "a.tsx", "a.js"])))
    lines = [misuse.line for misuse in found]
    assert lines == sorted(lines)
    assert all(1 <= line <= code.count("\n") + 1 for line in lines)
