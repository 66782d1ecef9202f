import json
import shutil
import subprocess

import pytest

from gemdocs_hooks.setup import extension
from gemdocs_hooks.setup.obstacles import HOOK_NAMES, examine_hooks
from tests.hooks.events import PROMPT, start
from tests.support.packages import ROOT
from tests.support.user import write_files

SETTINGS = ".gemini/settings.json"
RECORD = ".gemini/extensions/gemdocs/.gemini-extension-install.json"
FROM_GIT = '{"type": "git", "source": "https://example.org/gemdocs"}'
OLD_MANIFEST = '{"name": "gemdocs", "version": "0.0.1"}'
FAULTS = {
    "all hooks off": (
        {SETTINGS: '// mine\n{"hooksConfig": {"enabled": false}}'},
        ("fail", "turns all hooks off", "hooksConfig.enabled"),
    ),
    "one hook off": (
        {f"project/{SETTINGS}": '{"hooksConfig": {"disabled": ["gemdocs-guard"]}}'},
        ("warn", "turns gemdocs-guard off", "/hooks enable gemdocs-guard"),
    ),
    "extension off": (
        {".gemini/extensions/extension-enablement.json": '{"gemdocs": {"overrides": ["!/*"]}}'},
        ("fail", "disabled in this folder", "gemini extensions enable gemdocs"),
    ),
    "registered twice": (
        {SETTINGS: (ROOT / "hooks.json").read_text()},
        ("warn", "settings.json too", "Delete them"),
    ),
    "off as text": (
        {SETTINGS: '{"hooksConfig": {"enabled": "False"}}'},
        ("fail", "turns all hooks off", "hooksConfig.enabled"),
    ),
    "only listed extensions": (
        {SETTINGS: '{"security": {"allowedExtensions": [".*"]}}'},
        ("fail", "did not install itself", "gemini extensions install"),
    ),
    "another source": (
        {SETTINGS: '{"security": {"allowedExtensions": ["(", "corp"]}}', RECORD: FROM_GIT},
        ("fail", "does not allow the extension's source", "Add a pattern"),
    ),
    "none from git": (
        {SETTINGS: '{"security": {"blockGitExtensions": true}}', RECORD: FROM_GIT},
        ("fail", "blockGitExtensions", "local folder"),
    ),
    "a second copy": (
        {".gemini/extensions/old/gemini-extension.json": '{"name": "gemdocs", "version": "1"}'},
        ("fail", "two extensions of one name", "Move"),
    ),
    "damaged hooks": (
        {".gemini/extensions/gemdocs/hooks/hooks.json": "{"},
        ("fail", "hooks.json is missing or damaged", "install it again"),
    ),
    "broken settings": (
        {f"project/{SETTINGS}": "{,}"},
        ("fail", "The CLI does not start", "gemdocs check"),
    ),
    "broken trust": (
        {".gemini/trustedFolders.json": '{"/": "TRUST"}'},
        ("fail", "The CLI does not start", "TRUST_FOLDER"),
    ),
    "container": (
        {SETTINGS: '{"tools": {"sandbox": {"enabled": true, "command": "podman"}}}'},
        ("fail", "in a container", "GEMINI_SANDBOX=false"),
    ),
    "another home": (
        {"project/.env": "A=1\r\nexport GEMINI_CLI_HOME='./state' # ours\r\n"},
        ("fail", ".env sets GEMINI_CLI_HOME", "Remove that line"),
    ),
    "another version": (
        {".gemini/extensions/gemdocs/gemini-extension.json": OLD_MANIFEST},
        ("warn", "which is 0.0.1", "gemdocs install"),
    ),
    "bad settings": ({"data/gemdocs/settings.yaml": "budgit: 1"}, ("fail", "budgit", "budget")),
}


def problems(user):
    findings = user.json("doctor", status=None)
    return [finding for finding in findings if finding["status"] != "ok"]


@pytest.fixture
def installed(real_user):
    real_user.gemdocs("install")
    real_user.trust(real_user.project)
    return real_user


def test_all_is_well_after_install(installed):
    installed.gemdocs("doctor")
    assert problems(installed) == []


@pytest.mark.parametrize(("files", "expected"), FAULTS.values(), ids=FAULTS)
def test_fault_is_named_with_its_remedy(installed, files, expected):
    write_files(installed.home, files)
    status, cause, remedy = expected
    findings = problems(installed)
    (finding,) = [found for found in findings if cause in found["detail"]]
    assert finding["status"] == status and remedy in finding["remedy"]
    assert [found for found in findings if found["check"] == "Gemini CLI"] == []


def statuses(cwd):
    return [finding.status for finding in examine_hooks(str(cwd))]


def test_hooks_in_settings_run_only_in_a_trusted_folder(user):
    write_files(user.home, {SETTINGS: (ROOT / "hooks.json").read_text()})
    (finding,) = examine_hooks(str(user.project))
    assert finding.status == "fail" and "untrusted folder" in finding.detail
    user.trust(user.project)
    assert statuses(user.project) == ["ok"]


def test_the_strongest_file_that_counts_decides_whether_hooks_run(user):
    extension.install()
    switch = '{"hooksConfig": {"enabled": %s}}'
    write_files(user.home, {SETTINGS: switch % "false", f"project/{SETTINGS}": switch % "true"})
    assert statuses(user.project) == ["fail"]
    user.trust(user.project)
    assert statuses(user.project) == ["ok"]
    every_hook = json.dumps({"hooksConfig": {"disabled": HOOK_NAMES}})
    write_files(user.home, {SETTINGS: every_hook})
    assert statuses(user.project) == ["fail"] * 4


def test_new_user_is_told_each_step(user):
    remedies = {finding["check"]: finding["remedy"] for finding in problems(user)}
    assert remedies == {
        "launcher": "Run `gemdocs sync`.",
        "hooks": "Run `gemdocs install`.",
        "index": "Run `gemdocs sync`.",
    }


def test_remedy_runs_as_written_and_settles_the_log(installed):
    shutil.rmtree(installed.state / "derived")
    installed.hook(*PROMPT, {"prompt": "hello", "session_id": ""})
    log = installed.state / "derived/gemdocs.log"
    log.write_text("2020" + log.read_text()[4:])
    index, logged = problems(installed)
    assert "There is no index yet" in logged["detail"]
    subprocess.run(["bash", "-c", index["remedy"].split("`")[1]], env=installed.env, check=True)
    assert problems(installed) == []


def test_uninstall_leaves_only_the_users_data(synced):
    synced.gemdocs("install")
    synced.gemdocs("config", "budget", "3000")
    write_files(synced.fixed, {"derived/gemdocs.log": "from before the first sync"})
    start(synced)
    synced.gemdocs("uninstall")
    assert list((synced.home / ".gemini/extensions").iterdir()) == []
    assert {file.name for file in synced.fixed.iterdir()} <= {"state-folder", "background.lock"}
    assert not (synced.state / "derived").exists()
    assert "3000" in (synced.state / "settings.yaml").read_text()
    assert list(synced.state.glob("pages/**/*.md"))


def test_uninstall_never_deletes_a_checkout(user):
    folder = user.home / ".gemini/extensions/gemdocs"
    write_files(folder, {".git/HEAD": "", "gemini-extension.json": "{}"})
    assert "checkout of your own" in user.gemdocs("uninstall", status=1).stderr
    checkout = folder.rename(user.home / "checkout")
    record = json.dumps({"type": "link", "source": str(checkout)})
    write_files(folder, {".gemini-extension-install.json": record})
    assert f"Adopted the extension in {checkout}" in user.gemdocs("install").stdout
    user.gemdocs("uninstall")
    assert (checkout / ".git/HEAD").exists() and not folder.exists()


def test_each_thing_that_is_ignored_gets_its_own_remedy(user):
    user.gemdocs("sync")
    write_files(user.project, {".gemini/gemdocs.yaml": "sources: {}"})
    found = user.json("doctor", status=None, GEMDOCS_CLI_PATH=str(user.home / "gone"))
    assert {f["check"]: f["remedy"] for f in found if "ignored" in f["detail"]} == {
        "settings": "Correct it, or set it to nothing.",
        "project": "Trust it with /permissions.",
    }
