"""Model-labelled writes: a mistake is denied with its fix named, and a valid write passes."""

import json
from pathlib import Path

import pytest

from gemdocs_hooks.check.writes import added_mistakes

LINES = Path(__file__).with_name("writes.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["id"])
def test_labelled_write(case, tmp_path, rules):
    for name, content in case.get("siblings", {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    path = str(tmp_path / case["path"])
    found = added_mistakes("write_file", {"content": case["content"]}, path, rules)
    if case["verdict"] == "valid":
        assert found == []
    else:
        message = " ".join(f"{mistake.cause} {mistake.fix}" for mistake in found).lower()
        assert any(word.lower() in message for word in case["mention"]), message
