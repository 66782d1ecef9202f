"""Where Gemini CLI's own docs come from, with several installs and other processes' overrides."""

import shutil

import pytest

from gemdocs_hooks import api
from tests.library.support import contents, ids, injected, next_start
from tests.support.user import write_files

SITE_DOCS = {"cli/themes": "# Themes\n\nThe site says to pick a colour scheme.\n"}
ASK = "pick a colour scheme"


def install(folder, version, text=None):
    package = f'{{"name": "@google/gemini-cli", "version": "{version}"}}'
    shutil.rmtree(folder, ignore_errors=True)
    docs = {"bundle/docs/cli/themes.md": f"# Themes\n\n{text}: {ASK}.\n"} if text else {}
    return str(write_files(folder, {"package.json": package} | docs))


def test_the_installed_docs_need_no_network(user, site):
    user.gemdocs("sync", GEMDOCS_CLI_DOCS_URL=site.publish(SITE_DOCS))
    best = user.json("search", "restore a checkpoint")[0]
    assert (best["id"], best["version"]) == ("gemini-cli/cli/checkpointing", "0.72.0")
    assert best["markdown"] == "Run `/restore` to bring back a checkpoint."
    assert site.requests == []


@pytest.mark.parametrize(
    ("version", "package", "folder"),
    [("0.70.0", "gemini-cli", "bundle"), ("0.35.0", "gemini-cli-core", "dist")],
)
def test_an_install_without_docs_gets_its_own_versions_package(
    user, registry, version, package, folder
):
    install(user.cli, version)
    for released in (version, "0.99.0"):
        docs = {f"{folder}/docs/cli/themes.md": f"# Themes\n\nPacked with {released}.\n"}
        registry.release(f"@google/{package}", released, docs)
    user.gemdocs("sync")
    assert f"Packed with {version}." in user.gemdocs("get", "gemini-cli/cli/themes").stdout


def test_with_no_package_the_site_stands_in_and_cleaning_keeps_it(user, site, registry):
    install(user.cli, "0.70.0")
    user.env["GEMDOCS_CLI_DOCS_URL"] = site.publish(SITE_DOCS)
    [source] = user.json("sync")["sources"]
    assert source["added"] == ["gemini-cli/cli/themes"] and "404" in source["notes"][0]
    assert user.json("drift", "--clean")["orphans"] == []
    assert user.json("sync")["sources"][0]["notes"] == []
    assert "The site says" in injected(user, ASK)


def test_each_install_answers_from_its_own_docs(user, home):
    clis = {v: install(home / v, v, f"In {v}") for v in ("0.60.0", "0.61.0")}
    for path in clis.values():
        user.gemdocs("sync", GEMDOCS_CLI_PATH=path)
    user.gemdocs("drift", "--clean")
    for version, path in clis.items():
        [found] = user.json("search", ASK, GEMDOCS_CLI_PATH=path)
        assert (found["version"], found["markdown"]) == (version, f"In {version}: {ASK}.")
        user.gemdocs("verify", GEMDOCS_CLI_PATH=path)


def test_a_label_reaches_another_installs_docs_at_its_next_start(user, home):
    other = install(home / "other", "0.60.0", "Other")
    user.gemdocs("sync", GEMDOCS_CLI_PATH=other)
    user.gemdocs("sync")
    user.gemdocs("label", "gemini-cli/cli/themes", "--tag", "looks")
    next_start(user, GEMDOCS_CLI_PATH=other)
    assert [p["version"] for p in user.json("list", "--tag=looks", GEMDOCS_CLI_PATH=other)] == [
        "0.60.0"
    ]


@pytest.mark.parametrize("step", ["start", "reindex", "add"])
def test_an_upgraded_cli_never_shows_the_old_pages(user, kiln, step):
    api.sync()
    install(user.cli, "0.73.0", "Upgraded")
    if step == "start":
        next_start(user)
    else:
        user.gemdocs(step, *(["kiln", kiln] if step == "add" else []))
    assert ids("gemini-cli") == ["gemini-cli/cli/themes"]
    assert "gemini-cli 0.73.0" in (context := injected(user, ASK)) and "Upgraded" in context


def test_the_pages_of_an_uninstalled_cli_still_serve(user):
    api.sync()
    shutil.rmtree(user.cli)
    user.env["PATH"] = ""
    user.gemdocs("drift", "--clean", status=None)
    user.gemdocs("reindex", status=None)
    assert user.json("search", ASK)[0]["id"] == "gemini-cli/cli/themes"


def test_months_of_installs_leave_a_bounded_store(user, home, monkeypatch):
    for minor in range(40, 50):
        monkeypatch.setenv("GEMDOCS_CLI_PATH", install(home / f"{minor}", f"0.{minor}.0", "Docs"))
        api.sync()
    assert len(list(user.state.glob("pages/user/*"))) == 6
    assert len(list(user.state.glob("derived/*/*.segment"))) == 3


def test_the_site_can_be_chosen_in_place_of_the_install(user, site):
    user.env["GEMDOCS_CLI_DOCS_URL"] = site.publish(SITE_DOCS)
    user.gemdocs("config", "cli_docs", "site")
    user.gemdocs("sync")
    assert "The site says" in injected(user, ASK)
    user.gemdocs("config", "cli_docs", "installed")
    assert "Type `/theme`" in injected(user, ASK)


def test_one_processs_overrides_do_not_reach_another(user, site):
    overrides = {"GEMDOCS_CLI_DOCS": "site", "GEMDOCS_CLI_DOCS_URL": site.publish(SITE_DOCS)}
    api.sync()
    next_start(user, GEMDOCS_BUDGET="0", GEMDOCS_MUTED="gemini-cli", **overrides)
    assert "The site says" in injected(user, ASK, **overrides)
    assert "Type `/theme`" in injected(user, ASK)


def test_cleaning_under_an_override_keeps_the_pages_of_the_saved_choice(user, site):
    del user.env["GEMDOCS_CLI_DOCS_URL"]
    saved = f"cli_docs: site\ncli_docs_url: {site.publish(SITE_DOCS)}\n"
    write_files(user.state, {"settings.yaml": saved})
    user.gemdocs("sync")
    before = contents(user.state / "pages")
    user.gemdocs("drift", "--clean", GEMDOCS_CLI_DOCS="installed")
    assert contents(user.state / "pages").items() > before.items()
    assert "The site says" in injected(user, ASK)


def test_a_sync_under_overrides_serves_others_until_their_next_start(user, site):
    user.gemdocs("sync", GEMDOCS_CLI_DOCS="site", GEMDOCS_CLI_DOCS_URL=site.publish(SITE_DOCS))
    assert "The site says" in injected(user, ASK)
    next_start(user)
    assert "Type `/theme`" in injected(user, ASK)


def test_a_shim_is_asked_by_its_own_name_at_each_sync(user, home, registry):
    manager = home / "manager"
    manager.write_text(f'#!/bin/sh\ncase "$0" in *gemini) cat {home}/pinned;; *) echo 9.9;; esac')
    manager.chmod(0o755)
    (home / "gemini").symlink_to(manager)
    for version in ("0.40.0", "0.50.0"):
        registry.release("@google/gemini-cli", version, {"bundle/docs/a.md": f"# A\n\n{version}\n"})
        (home / "pinned").write_text(version)
        user.gemdocs("sync", GEMDOCS_CLI_PATH=str(home / "gemini"))
        assert f"\n{version}\n" in user.gemdocs("get", "gemini-cli/a").stdout


def test_a_cli_path_that_does_not_exist_is_ignored(user, home):
    write_files(user.cli, {"gemini": ""})
    env = {"GEMDOCS_CLI_PATH": str(home / "gone"), "PATH": f"{user.cli}:{user.env['PATH']}"}
    assert "gemini-cli 0.72.0: 3 pages" in user.gemdocs("sync", **env).stdout
