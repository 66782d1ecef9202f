"""Copies of the real CLI, changed as a later release might be."""

import json
import re
import shutil

import pytest

from gemdocs_hooks.build.host.host_schema import extract_schema
from gemdocs_hooks.check.rules import load_rules
from tests.check.cases import IGNORED, REFUSED, VALID, front, hooks, manifest, rule, server
from tests.support.packages import cli_package

# Each piece of the CLI's code, what a new release has in its place, and a file that is then valid.
ADDITIONS = [
    (
        "      vimMode: {\n",
        'zenMode: { type: "boolean" }, ratio: { type: "fraction" }, vimMode: {\n',
        ("settings", '{"general": {"zenMode": true, "ratio": [1, 2]}}'),
    ),
    (
        '{ value: "auto_edit", label:',
        '{ value: "review" }, { value: "auto_edit", label:',
        ("settings", '{"general": {"defaultApprovalMode": "review"}}'),
    ),
    (
        "      httpUrl: {\n",
        '      socket: { type: "string" },\n      httpUrl: {\n',
        ("extension", manifest(mcpServers={"a": {"socket": "/a"}})),
    ),
    (
        '        "disableUpdateNag",\n',
        '        "hideUpdates",\n',
        ("settings", '{"general": {"hideUpdates": true}}'),
    ),
    (
        "function isWorktreeEnabled(settings) {\n",
        "function isWorktreeEnabled(settings) {\n  settings.merged.experimental?.quietly;\n",
        ("settings", '{"experimental": {"quietly": true}}'),
    ),
    (
        '  HookEventName2["BeforeTool"] = "BeforeTool";',
        '  HookEventName2["BeforeTool"] = "BeforeTool"; HookEventName2["OnIdle"] = "OnIdle";',
        ("hooks", hooks("OnIdle")),
    ),
    (
        '["command", "plugin", "runtime"]',
        '["command", "plugin", "runtime", "http"]',
        ("settings", '{"hooks": {"AfterTool": [{"hooks": [{"type": "http", "url": "a"}]}]}}'),
    ),
    (
        "hookConfig.source = source;",
        "hookConfig.source = source; hookConfig.retries;",
        ("hooks", hooks(retries=2)),
    ),
    (
        "return matcher === trigger;",
        "return RegExp(matcher).test(trigger);",
        ("hooks", hooks("SessionStart", "startup|clear")),
    ),
    (
        "var ALL_BUILTIN_TOOL_NAMES = [",
        'var ALL_BUILTIN_TOOL_NAMES = ["read_url", ',
        ("agent", front("tools: [read_url]")),
    ),
    (
        "var localAgentSchema = external_exports.object({",
        "var localAgentSchema = external_exports.object({ icon: external_exports.any(),",
        ("agent", front("icon: star")),
    ),
    (
        "decision: external_exports.nativeEnum(PolicyDecision),",
        'decision: external_exports.enum([...Object.values(PolicyDecision), "audit"]),',
        ("policy", rule(decision='"audit"')),
    ),
    (
        "var TomlCommandDefSchema = external_exports.object({",
        "var TomlCommandDefSchema = external_exports.object({ model: external_exports.any(),",
        ("command", 'prompt = "a"\nmodel = "b"'),
    ),
    (
        "migratedTo: config.migratedTo,",
        "migratedTo: config.migratedTo, skillFolders: config.skills,",
        ("extension", manifest(skills=["a"])),
    ),
    (
        "const rawHooks = JSON.parse(hooksContent);",
        'const rawHooks = JSON.parse(hooksContent.replace(/,\\s*}/g, "}"));',
        ("hooks", '{"hooks": {},}'),
    ),
]


def rules_of_release(folder, version, change):
    bundle = folder / "bundle"
    bundle.mkdir()
    for file in (cli_package() / "bundle").glob("*.js"):
        (bundle / file.name).write_text(change(file.read_text("utf-8")), "utf-8")
    package = json.loads((cli_package() / "package.json").read_text()) | {"version": version}
    (folder / "package.json").write_text(json.dumps(package))
    (folder / "schema.json").write_bytes(extract_schema(folder))
    shutil.rmtree(bundle)
    return load_rules(str(folder / "schema.json"))


@pytest.fixture(scope="module")
def richer(tmp_path_factory):
    def add(source):
        for old, new, _ in ADDITIONS:
            source = source.replace(old, new)
        return source

    return rules_of_release(tmp_path_factory.mktemp("richer"), "0.73.0", add)


@pytest.fixture(scope="module")
def rearranged(tmp_path_factory):
    """Some names have changed, and the bundle no longer says where each part came from."""

    def rearrange(source):
        for name in ("PolicyFileSchema", "SETTINGS_SCHEMA_DEFINITIONS", "HookPlanner"):
            source = source.replace(name, f"New{name}")
        return re.sub(r"\n// (?:packages|node_modules)/\S+", "", source)

    return rules_of_release(tmp_path_factory.mktemp("rearranged"), "1.0.0", rearrange)


def test_what_a_new_release_adds_is_valid_only_there(write, richer):
    files = [file for _, _, file in ADDITIONS]
    assert [file for file in files if not write(*file)] == []
    assert [file for file in files + VALID if write(*file, rules=richer)] == []


def test_the_guard_still_denies_on_a_new_release(write, richer):
    passed = [case[:2] for case in REFUSED + IGNORED if not write(*case[:2], rules=richer)]
    assert passed == [("settings", hooks("SessionStart", "startup|resume"))]
    assert write("settings", '{"general": {"zenMode": 3}}', rules=richer)
    assert write("settings", '{"general": {"disableUpdateNag": true}}', rules=richer)


def test_a_piece_that_has_moved_costs_only_that_piece(write, rearranged):
    assert rearranged.gaps == ["the keys of policies", "manifests", "hooks"]
    assert [file for file in VALID if write(*file, rules=rearranged)] == []
    assert write("policy", rule(decision='"ask"'), rules=rearranged) == []
    assert write("settings", server(serverUrl="a"), rules=rearranged) == []
    for file in (
        ("settings", '{"contextFileName": "a"}'),
        ("policy", rule('argsPattern = "(a"')),
        ("agent", front("color: red")),
        ("extension", '{"name": "a"}'),
        ("hooks", hooks("Stop")),
    ):
        assert write(*file, rules=rearranged), file
