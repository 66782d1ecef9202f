"""The directory sends a prompt to a few sources, and a library speaks only where it belongs."""

import json
import subprocess

import pytest

from gemdocs_hooks import api
from tests.library.support import injected
from tests.support.packages import ROOT
from tests.support.user import write_files

# Runs the prompt hook, and names each file of the index that it opens on stderr.
SPY = """
import sys
sys.path.insert(0, sys.argv[1])
def spy(event, arguments):
    if event == "open" and "index-" in str(arguments[0]):
        print(arguments[0], file=sys.stderr, flush=True)
sys.addaudithook(spy)
from gemdocs_hooks.hook.run import main
main("gemdocs-prompt")
"""
GLAZE = {
    "README.md": "# Next\n\nA kiln controller.\n\n```sh\nnpm install next\n```\n",
    "ramps.md": "# Ramps\n\n## `holdTemperature`\n\nThe next step of a ramp holds the kiln at "
    + "cone six. `holdTemperature` sets for how long.\n\n" * 1
    + "".join(f"## Ramp {n}\n\nRamp {n} calls `holdTemperature` too.\n\n" for n in range(12)),
}


def word(number):
    return "zq" + "".join("bdfgjkmnpv"[int(digit)] * 2 for digit in f"{number:03}")


def test_a_hook_opens_a_few_files_however_many_sources_have_its_words(user, home):
    sources = {}
    for number in range(60):
        page = f"# Setup\n\nSet the config option.\n\n## Tuning\n\nTune the {word(number)} valve.\n"
        sources[f"s{number}"] = {"location": str(write_files(home / f"s{number}", {"a.md": page}))}
    write_files(user.state, {"settings.yaml": json.dumps({"sources": sources})})
    api.sync()
    for prompt in ("set the config option", f"tune the {word(41)} valve"):
        command = [user.fixed / "python", "-I", "-S", "-c", SPY, ROOT]
        event = json.dumps({"prompt": prompt})
        env = user.env | {"GEMDOCS_THRESHOLD": "0"}
        done = subprocess.run(command, input=event, env=env, capture_output=True, text=True)
        assert "additionalContext" in done.stdout
        assert 3 <= len(set(done.stderr.split())) <= 9
    assert "s41/a" in done.stdout
    assert api.search(word(17))[0].id == "s17/a"


def speaks(prompt):
    """Whether the library is let through to the gate."""
    return "next" in api.why(prompt).context.partition("\n")[0]


@pytest.fixture
def library(user, home, monkeypatch):
    api.add_source("next", write_files(home / "next", GLAZE))
    monkeypatch.setenv("GEMDOCS_THRESHOLD", "1e-9")
    monkeypatch.setenv("GEMDOCS_MUTED", "gemini-cli")


def test_a_library_that_the_project_does_not_use_must_be_named(user, library):
    write_files(user.project, {"mix.exs": "", "package.json": '{"version": "next"}'})
    assert not speaks("next step of the ramp")
    assert "does not use next" in " ".join(api.why("next step of the ramp").reasons)
    for named in ("Next.js: a step of the ramp", "ramp steps in Next", "what is holdTemperature"):
        assert speaks(named)


@pytest.mark.parametrize(
    "manifest",
    [
        {"package.json": '\ufeff{"devDependencies": {"next": "1"}}'},
        {"pyproject.toml": '[project]\r\ndependencies = ["httpx", "Next[all]>=1"]\r\n'},
        {"requirements.txt": "# ours\nnext==1.0\n"},
        {"Cargo.toml": '[dependencies]\nnext = { version = "1" }\n'},
        {"go.mod": "module a\n\nrequire (\n\texample.test/pots/next v1.0.0\n)\n"},
    ],
    ids=lambda manifest: next(iter(manifest)),
)
def test_a_library_speaks_in_a_project_that_depends_on_it(user, library, manifest, monkeypatch):
    write_files(user.project, manifest | {"src/a.txt": ""})
    monkeypatch.chdir(user.project / "src")
    assert speaks("a step of the ramp")


@pytest.mark.parametrize("spelling", ["GlazeKit", "GlazeKit's", "GLAZEKIT", "Glazekit:"])
def test_a_name_counts_in_any_letter_case(user, home, spelling):
    api.add_source("glazekit", write_files(home / "glazekit", {"ramps.md": GLAZE["ramps.md"]}))

    def confidence(name):
        verdicts = api.why(f"{name} way to hold the kiln at cone six?").verdicts
        return next(verdict.confidence for verdict in verdicts if verdict.source == "glazekit")

    assert api.why(f"{spelling} ramps").terms == api.why("glazekit ramps").terms
    assert confidence(spelling) > confidence("any")


def test_a_teams_own_docs_count_everywhere(user, home, monkeypatch):
    api.add_source("next", write_files(home / "next", {"ramps.md": GLAZE["ramps.md"]}))
    monkeypatch.setenv("GEMDOCS_THRESHOLD", "1e-9")
    assert speaks("a step of the ramp")


@pytest.mark.parametrize("name", ["writing-tests", "api/history", "release-train"])
def test_no_rule_for_the_clis_pages_demotes_another_sources(user, home, name):
    page = "# Guide\n\n## Wedging\n\nWedge the clay {} times.\n"
    api.add_source("kiln", write_files(home / "kiln", {f"{name}.md": page.format("ten")}))
    [verdict] = [v for v in api.why("wedge the clay").verdicts if v.source == "kiln"]
    assert verdict.signals["is_minor"] == 0


def test_an_identifier_outweighs_the_filler_around_it(user, home):
    pages = {
        f"p{n}.md": f"# Part {n}\n\nUse `selectinload` or `joinedload` {n}.\n" for n in range(30)
    }
    pages["loading.md"] = "# Loading\n\n## selectinload\n\nUnlike joinedload, it adds a query.\n"
    pages["faq.md"] = "# FAQ\n\n## The difference between flush and commit\n\nOne is final.\n"
    api.add_source("orm", write_files(home / "orm", pages))
    assert "orm/faq" not in [
        r.id for r in api.search("difference between selectinload and joinedload", 3)
    ]


def test_a_librarys_own_identifier_names_it_and_a_common_word_does_not(user, home):
    pages = {
        "README.md": "# Prism\n\nRun `npm install prism`.\n",
        "effect.md": "# useEffect\n\n## My effect runs twice\n\n`useEffect` runs twice in tests.\n",
        "templates.md": "# Templates\n\n## JavaScript\n\nTemplates may hold JavaScript.\n",
    }
    pages |= {
        f"p{n}.md": f"# Part {n}\n\nuseEffect, JavaScript templates {n}.\n" for n in range(20)
    }
    api.add_source("prism", write_files(home / "prism", pages))
    eager = {"GEMDOCS_THRESHOLD": "1e-9"}
    assert "(ID prism/effect)" in user.ask("why does my useEffect run twice?", eager)
    assert "prism" not in user.ask("may my templates hold any JavaScript?", eager, session_id="")


def test_the_projects_meaning_of_cli_wins_and_costs_no_other_question(real_user):
    readme = "# Knob\n\nKnob builds CLI apps, and agent tools.\n"
    readme += "".join(f"\n## Option {n}\n\nA CLI option, or an agent's {n}.\n" for n in range(9))
    knob = {"package.json": '{"name": "knob", "version": "1.0.0"}', "README.md": readme}
    ambiguous = "how do I change the colour theme of the CLI?"
    assert "gemini-cli" in real_user.ask(ambiguous)
    named = "gemini cli vim keys"
    [alone] = real_user.json("why", named)["verdicts"]
    write_files(real_user.project / "node_modules" / "knob", knob)
    write_files(real_user.project, {"package.json": '{"dependencies": {"knob": "1"}}'})
    real_user.trust(real_user.project)
    real_user.gemdocs("sync")
    assert "gemini-cli" not in real_user.ask(ambiguous)
    assert real_user.json("why", named)["verdicts"][0]["signals"] == alone["signals"]
    assert "gemini-cli" in real_user.ask("how do I stop the agent from asking before each edit?")


def test_cors_is_not_core(user, home):
    pages = {"core.md": "# Core\n\nEnable the core.\n", "cors.md": "# CORS\n\nAllow origins.\n"}
    api.add_source("web", write_files(home / "web", pages))
    assert "(ID web/cors)" in injected(user, "enable CORS").partition("##")[0]
