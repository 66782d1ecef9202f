"""Trust and `doctor`, beside what the real CLI does with the same files."""

import json
import os
import tempfile
from pathlib import Path

import pytest

from gemdocs_hooks.core.trust import is_trusted
from tests.host.turns import QUESTION, went_through_untouched
from tests.support.rig import SETTINGS
from tests.support.user import write_files

UNTRUSTED_EXIT = 55


def trust_setting(value):
    return {"security": SETTINGS["security"] | {"folderTrust": {"enabled": value}}}


def agreed_trust(rig, monkeypatch):
    (rig.config / "trustedFolders.json").write_text("{}")
    for name, value in rig.env.items():
        monkeypatch.setenv(name, value)
    host_trusts = rig.prompt("hi").returncode != UNTRUSTED_EXIT
    assert is_trusted(str(rig.project)) is host_trusts
    return host_trusts


def test_text_and_variables_switch_trust_off(new_rig, monkeypatch):
    rig = new_rig()
    rig.configure(**trust_setting("${UNSET_NAME:-FALSE}"))
    assert agreed_trust(rig, monkeypatch)


def test_system_file_that_others_can_write_is_skipped(new_rig, monkeypatch):
    rig = new_rig()
    write_files(rig.root, {"system/settings.json": json.dumps(trust_setting(False))})
    (rig.root / "system").chmod(0o777)
    assert not agreed_trust(rig, monkeypatch)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make a file that the CLI heeds")
def test_secure_system_file_outranks_the_users(new_rig, monkeypatch):
    rig = new_rig()
    rig.configure(**trust_setting(True))
    with tempfile.TemporaryDirectory(dir="/run") as folder:
        write_files(Path(folder), {"settings.json": json.dumps(trust_setting(False))})
        rig.env["GEMINI_CLI_SYSTEM_SETTINGS_PATH"] = f"{folder}/settings.json"
        assert agreed_trust(rig, monkeypatch)


def test_doctor_fails_where_the_cli_skips_the_extension(rig, gemdocs):
    rig.configure(security=SETTINGS["security"] | {"allowedExtensions": [".*"]})
    assert went_through_untouched(rig.prompt(QUESTION))
    assert "allowedExtensions" in gemdocs(rig, "doctor", status=1)
