"""Model-labelled writes: a mistake is denied with its fix named, and a valid write passes."""

import json
from pathlib import Path

import pytest

from gemdocs_hooks.check import rules as rules_module
from gemdocs_hooks.check.writes import added_mistakes
from tests.check.cases import VALID, front, rule
from tests.support.packages import ROOT
from tests.support.user import write_files

LINES = Path(__file__).with_name("writes.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


def is_judged_rightly(case, folder, rules):
    write_files(folder, case.get("siblings", {}))
    path = str(folder / case["path"])
    found = added_mistakes("write_file", {"content": case["content"]}, path, rules)
    if case["verdict"] == "valid":
        return found == []
    message = " ".join(f"{mistake.cause} {mistake.fix}" for mistake in found).lower()
    return any(word.lower() in message for word in case["mention"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_write(case, tmp_path, rules):
    assert is_judged_rightly(case, tmp_path, rules)


def without_what_is_newer(schema, old_rules: str):
    """Our schema with only the keys and values that an old install's rules name."""
    if isinstance(schema, list):
        return [without_what_is_newer(item, old_rules) for item in schema]
    if not isinstance(schema, dict):
        return schema
    old = {keyword: without_what_is_newer(part, old_rules) for keyword, part in schema.items()}
    if "properties" in old:
        old["properties"] = {k: v for k, v in old["properties"].items() if f'"{k}"' in old_rules}
    if "enum" in old:
        old["enum"] = [value for value in old["enum"] if json.dumps(value) in old_rules]
    return old


@pytest.fixture
def knowledge_of_0_36(tmp_path, schema_file, rules, monkeypatch):
    """Our data files as they could have been written when 0.36 was the newest release."""
    old_rules = Path(schema_file("0.36.0")).read_text()
    old_rules += '"envVar" "sensitive" "directory"'  # of a manifest, which 0.36 reads elsewhere
    for file in (ROOT / "index/rules").iterdir():
        content = json.loads(file.read_text())
        if file.stem == "hints":
            content["migrated"].remove("experimental.plan")
        elif file.stem != "claims":
            content = without_what_is_newer(content, old_rules)
        write_files(tmp_path, {f"old/index/rules/{file.name}": json.dumps(content)})
    monkeypatch.setattr(rules_module, "shipped", (tmp_path / "old").joinpath)
    rules_module.rule_table.cache_clear()
    yield
    rules_module.rule_table.cache_clear()


def test_knowledge_of_0_36_denies_no_valid_write_on_0_72(knowledge_of_0_36, tmp_path, rules, write):
    assert "allowCommandSubstitution" not in json.dumps(rules_module.rule_table("policy"))
    newer = [
        ("policy", rule("allowCommandSubstitution = true")),
        ("agent", front("tools: [invoke_agent]")),
        ("agent", front("kind: remote\nagent_card_json: '{}'")),
        ("settings", '{"general": {"plan": {"enabled": true}}, "experimental": {"plan": true}}'),
    ]
    assert [case for case in VALID + newer if write(*case)] == []
    wrong = [c["id"] for c in CASES if not is_judged_rightly(c, tmp_path / c["id"], rules)]
    assert wrong == []
