import json

import pytest
from jsonschema import Draft202012Validator

from gemdocs_hooks.build.host import host_schema
from gemdocs_hooks.check.rules import load_rules, rule_table
from gemdocs_hooks.core.errors import GemdocsError


def package_running(folder, code):
    """A package whose schema module runs this code when it is imported."""
    manifest = {"version": "1.0.0", "type": "module", "bin": {"gemini": "gemini.js"}}
    (folder / "package.json").write_text(json.dumps(manifest))
    (folder / "gemini.js").write_text('import "./chunk.js";')
    (folder / "chunk.js").write_text(f"{code}\nvar HookEventName;\nexport {{ HookEventName }};")
    return folder


@pytest.mark.parametrize(
    ("version", "has_invoke_agent"), [("0.27.0", False), ("0.36.0", False), ("0.72.0", True)]
)
def test_rules_come_from_the_install(schema_file, version, has_invoke_agent):
    rules = load_rules(schema_file(version))
    for schema in rules.schemas.values():
        Draft202012Validator.check_schema(schema)
    server = rules.schemas["settings"]["properties"]["mcpServers"]["additionalProperties"]
    assert (rules.version, rules.gaps) == (version, [])
    assert server["properties"]["args"] == {"type": "array", "items": {"type": "string"}}
    assert ("invoke_agent" in rules.tools) == has_invoke_agent
    assert rules.triggers["PreCompress"] == ["manual", "auto"]


def test_every_hint_leads_to_something_real(rules):
    hints = rule_table("hints")
    assert set(hints["tools"].values()) <= set(rules.tools)
    assert set(hints["events"].values()) <= set(rules.events)
    for target in (target for target in hints["keys"]["settings"].values() if " " not in target):
        schema = rules.schemas["settings"]
        for key in target.removeprefix("!").split("."):
            assert key in schema["properties"], target
            schema = schema["properties"][key]


def test_migrated_keys_are_found_by_trying_them(rules):
    def unlisted(schema, above=""):
        for key, child in schema.get("properties", {}).items():
            yield from [above + key] if child.get("unlisted") else unlisted(child, f"{above}{key}.")

    assert set(unlisted(rules.schemas["settings"])) == set(rule_table("hints")["migrated"])


def test_node_gets_no_secret_and_a_scratch_home(tmp_path, home, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "secret")
    seen = tmp_path / "seen.json"
    dump = f"fs.writeFileSync({json.dumps(str(seen))}, JSON.stringify(process.env));"
    with pytest.raises(GemdocsError, match="did not load"):
        host_schema.extract_schema(package_running(tmp_path, f'import fs from "node:fs"; {dump}'))
    environment = json.loads(seen.read_text())
    assert "GEMINI_API_KEY" not in environment
    assert environment["HOME"] == environment["GEMINI_CLI_HOME"] != str(home)


def test_a_hanging_import_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(host_schema, "TIMEOUT_SECONDS", 1)
    with pytest.raises(GemdocsError, match="over 1 seconds"):
        host_schema.extract_schema(package_running(tmp_path, "for (;;);"))


def test_missing_node_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GemdocsError, match="is not on PATH"):
        host_schema.extract_schema(package_running(tmp_path, ""))
