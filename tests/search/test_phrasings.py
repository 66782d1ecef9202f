from tests.support.packages import cli_package
from tests.support.user import User, write_files


def test_every_shipped_anchor_names_a_passage(real_user):
    assert real_user.json("audit")["dead_anchors"] == []


def test_older_docs_take_the_phrasings_that_still_fit(home):
    user = User(home, cli_package("0.36.0"))
    user.gemdocs("sync")
    context = user.ask("stop asking me before each edit")
    assert "gemini-cli 0.36.0" in context
    assert "auto_edit" in context
    assert any("/cli/auto-memory" in anchor for anchor in user.json("audit")["dead_anchors"])


def test_each_kind_of_anchor_finds_its_own_passage(user):
    page = (
        "# Ovens\n\n## Cleaning\n\nRun the pyrolytic cycle.\n\n## Options\n\n"
        "- `fan.speed`: revolutions per minute.\n- `lamp.lux`: brightness.\n\n"
        "## Faults\n\nCode E4 means a loose thermocouple.\n"
    )
    lines = "ovens.md\tCleaning\tgrime\novens\t`lamp.lux\tgloomy\n"
    lines += "ovens.md\t~a loose thermocouple\tbeeping\n"
    write_files(user.project, {"docs/ovens.md": page, "asks.tsv": lines})
    user.gemdocs("add", "ovens", "docs", "--phrasings", "asks.tsv")
    for asked, answer in ("grime", "pyrolytic"), ("gloomy", "lamp.lux"), ("beeping", "E4"):
        [found] = user.json("search", asked, "--source", "ovens")
        assert answer in found["markdown"]
