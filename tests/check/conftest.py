import functools
import json
import os
import subprocess
from pathlib import Path

import pytest

from gemdocs_hooks.build.host.host_schema import extract_schema
from gemdocs_hooks.check.rules import load_rules
from gemdocs_hooks.check.writes import added_mistakes
from tests.check.cases import place
from tests.support.packages import CLI_VERSION, cli_package


@pytest.fixture(scope="session")
def schema_file(tmp_path_factory):
    """Gives the file that a sync would cache for a version of the real CLI."""

    @functools.cache
    def extract(version=CLI_VERSION):
        file = tmp_path_factory.mktemp("schema") / "schema.json"
        file.write_bytes(extract_schema(cli_package(version)))
        return str(file)

    return extract


@pytest.fixture(scope="session")
def rules(schema_file):
    return load_rules(schema_file())


@pytest.fixture
def write(tmp_path, rules):
    """Gives the mistakes that writing a file of some kind would add."""

    def added(kind, content, before=None, rules=rules):
        path = place(tmp_path, kind, before)
        return added_mistakes("write_file", {"content": content}, str(path), rules)

    return added


@pytest.fixture
def host_rejects(tmp_path):
    """Gives, for each (kind, content), whether the real CLI's loader complains or drops it."""

    def ask(files, version=CLI_VERSION):
        jobs = [(k, str(place(tmp_path / f"host{n}", k, c))) for n, (k, c) in enumerate(files)]
        (tmp_path / "jobs.json").write_text(json.dumps(jobs))
        script = Path(__file__).with_name("host_loaders.mjs")
        command = ["node", script, cli_package(version) / "bundle", tmp_path / "jobs.json"]
        environment = os.environ | {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
        return json.loads((tmp_path / "jobs.json").read_text())

    return ask
