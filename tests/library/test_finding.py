"""search, list, get, related, why, mute, label and stats."""

import unicodedata

import pytest

from gemdocs_hooks import api
from tests.library.support import KILN, KILN_IDS, ids, injected
from tests.support.site import redirect
from tests.support.user import write_files


@pytest.fixture
def added(kiln):
    api.add_source("kiln", kiln)
    return kiln


def test_with_no_index_a_search_names_the_fix(user):
    done = user.gemdocs("search", "anything", "--json", status=1)
    assert done.stdout == "" and "no index" in done.stderr and "gemdocs sync" in done.stderr


def test_a_search_obeys_its_filters(user, added):
    def found(*options):
        return [r["id"] for r in user.json("search", "aramid thermocouple checkpoint", *options)]

    assert len(found()) == 3 and len(found("--limit", 2)) == 2
    assert found("--source", "Gemini-CLI") == ["gemini-cli/cli/checkpointing"]
    assert found("--category", "safety") == ["kiln/safety/gloves"]
    assert found("--tag", "getting-started") == ["kiln/setup/install"]
    assert found("--min-score", 1.1) == []
    assert "Did you mean 'kiln'" in user.gemdocs("list", "--source", "klin", status=1).stderr


def test_the_skills_functions_return_records(added):
    assert api.find_document("how long is the pot dipped in celadon?", 1)[0].id == "kiln/glazing"
    assert api.search_by_keywords(["aramid", "gauntlets"], 5)[0].id == "kiln/safety/gloves"
    assert [page.id for page in api.get_docs_by_category("Safety")] == ["kiln/safety/gloves"]
    assert [page.id for page in api.get_docs_by_tag("getting-started")] == ["kiln/setup/install"]
    assert api.get_document_content("kiln/glazing").markdown.strip() == KILN["glazing"].strip()
    assert [page.id for page in api.related("kiln/glazing", 1)] == ["kiln/firing"]


@pytest.mark.parametrize("find", [api.search, api.find_document, api.related])
def test_any_limit_works_or_is_refused(added, find):
    assert find("kiln/glazing", 0) == [] != find("kiln/glazing", 10**30)
    with pytest.raises(api.GemdocsError, match="limit is -1"):
        find("kiln/glazing", -1)


@pytest.mark.parametrize("text", ["", " ", "(z+)+$ ZZQ( * %", "\udcff\0", "設定", "x" * 10**6])
def test_any_text_is_a_query_and_no_page(added, text):
    assert api.search(text) == [] and api.why(text).context == ""
    with pytest.raises(api.GemdocsError, match="There is no page"):
        api.resolve_doc_id(text)


@pytest.mark.parametrize("heading", ["Cone six", "cone-six", "## CONE  SIX"])
def test_a_section_comes_whole_with_its_provenance(user, served, heading):
    section = user.json("get", "kiln/firing", "--section", heading)
    assert section["markdown"] == (
        "## Cone six\n\nHold at 1222 degrees.\n\n### Cooling\n\nKeep the lid shut overnight.\n"
    )
    assert section["citation"] == f"{served.url}/firing#cone-six"
    assert section["share_saved"] == pytest.approx(0.46, abs=0.01)


def test_a_near_miss_gets_a_suggestion(user, added):
    assert "Did you mean 'kiln/glazing'" in user.gemdocs("get", "kiln/glazign", status=1).stderr
    missed = user.gemdocs("get", "kiln/firing", "--section", "Bisk", status=1)
    assert "Did you mean 'Bisque'" in missed.stderr


@pytest.mark.parametrize(
    "name",
    [
        "geminicli-com-docs-cli-checkpointing",
        "https://geminicli.com/docs/cli/checkpointing/#how",
        "Gemini-CLI/CLI/Checkpointing.md",
    ],
)
def test_the_skills_ids_and_addresses_resolve(name):
    api.sync()
    assert api.resolve_doc_id(name).id == "gemini-cli/cli/checkpointing"


def test_pages_with_like_names_stay_apart(site):
    words = {"a-b": "ochre", "a/b": "umber", "A": "cobalt", "a": "rutile"}
    pages = {f"/{name}.md": word for name, word in words.items()}
    pages |= {"/c.md?v=1": "borax", "/c.md?v=2": "silica"}
    site.pages |= {path: f"# Page\n\nUse {word}.\n" for path, word in pages.items()}
    site.pages["/llms.txt"] = "# Docs\n\n" + "".join(f"- [Page]({path})\n" for path in pages)
    api.add_source("kiln", f"{site.url}/llms.txt")
    for path, word in pages.items():
        for name in (api.search(word)[0].id, site.url + path):
            assert word in api.get_document_content(name).markdown


def test_files_as_people_save_them(user, home):
    decomposed = unicodedata.normalize("NFD", "café")
    text = "\ufeff# Crème\r\n\r\n##\tBrûlée\r\n\r\nTorch the custard 設定.\r\n"
    files = {f"My Notes/{decomposed}.MD": text, "blank.md": "", "wide.md": "# A".encode("utf-16")}
    done = user.gemdocs("add", "Рецепты", write_files(home / "мои docs", files))
    assert "added рецепты/wide" in done.stdout
    section = user.gemdocs("get", "рецепты/My Notes/café", "--section", "brûlée", LC_ALL="C")
    assert "Torch the custard 設定.\n" in section.stdout
    assert api.get_document_section("рецепты/blank", "blank").markdown.strip() == ""


def test_equal_pages_rank_once_unless_one_has_a_tag_to_be_found_by(added):
    write_files(added, {"older/glazing.md": KILN["glazing"]})
    api.sync()
    assert [result.id for result in api.search("celadon")] == ["kiln/glazing"]
    assert [result.id for result in api.search("celadon", category="older")] == ["kiln/glazing"]
    api.label_page("kiln/older/glazing", tags="archive")
    assert [result.id for result in api.search("celadon", tag="archive")] == ["kiln/older/glazing"]
    assert len(api.search("celadon")) == 1


def test_why_gives_the_hooks_own_context(user, added):
    explained = user.json("why", "dip", "in", "celadon", GEMDOCS_THRESHOLD="0")
    assert "celadon" in explained["terms"] and explained["verdicts"][0]["source"] == "kiln"
    assert explained["context"] == injected(user, "dip in celadon") != ""
    assert "the hook stays silent" in user.gemdocs("why", "thanks").stdout


@pytest.mark.parametrize("target", ["KILN", "kiln/glazing"])
def test_a_mute_silences_the_hook_but_not_a_search(user, added, target):
    assert user.json("mute", target) == [target.lower()] == user.json("mute", target)
    assert "celadon" not in injected(user, "dip in celadon") and api.search("celadon")
    assert user.json("mute", "--undo", target) == []
    assert "celadon" in injected(user, "dip in celadon")
    assert "is not muted" in user.gemdocs("mute", "--undo", target, status=1).stderr


@pytest.mark.parametrize("how", ["unchanged", "redirected", "refiled and edited"])
def test_a_moved_page_keeps_its_id_its_mute_and_its_labels(user, served, how):
    api.mute("kiln/glazing")
    api.label_page("kiln/glazing", tags=["pottery"], keywords=["shiny coat"], aliases=["glaze"])
    new = "decor/glazing" if how == "refiled and edited" else "decor/dipping"
    others = {name: text for name, text in KILN.items() if name != "glazing"}
    text = KILN["glazing"] + "\nStir first.\n" * (how != "unchanged")
    served.publish(others | {new: text})
    if how == "redirected":
        served.publish(KILN)
        served.pages["/glazing.md"] = redirect(f"/{new}.md")
    api.sync(force=True)
    api.clear_cache()
    api.reindex()

    new_id = f"kiln/{new}"
    assert api.resolve_doc_id("kiln/glazing").id == api.resolve_doc_id("glaze").id == new_id
    assert api.resolve_doc_id(f"{served.url}/glazing").id == new_id
    assert api.search("shiny coat", tag="pottery")[0].id == new_id
    assert "celadon" not in injected(user, "dip in celadon")
    assert api.unmute(new_id) == []
    assert "pottery" not in api.label_page(new_id, tags=["Pottery"], remove=True).tags


def test_an_alias_cannot_take_another_pages_name(added):
    with pytest.raises(api.GemdocsError, match="names kiln/firing already"):
        api.label_page("kiln/glazing", aliases=["kiln/firing"])
    assert ids() == KILN_IDS


def test_a_users_phrasings_and_keywords_both_find_a_page(kiln, home):
    write_files(home, {"asks.tsv": '\ufeff"glazing.md"\t*\t"a ""glassy"" finish"\t\r\n\t\t\r\n'})
    api.add_source("kiln", kiln, phrasings="~/asks.tsv")
    api.label_page("kiln/glazing", keywords=["lustre"])
    assert api.search("glassy")[0].id == api.search("lustre")[0].id == "kiln/glazing"


def test_stats_count_what_each_source_added(user, added):
    context = injected(user, "dip in celadon")
    user.ask("thanks")
    stats = user.json("stats")
    assert (stats["prompts"], stats["prompts_answered"]) == (2, 1)
    [source] = stats["sources"]
    assert (source["name"], source["fired"], source["characters"]) == ("kiln", 1, len(context))


def test_a_section_goes_by_the_end_of_its_dotted_name(user):
    page = "# API\n\n## `kiln.Pot.refire`\n\nAgain.\n\n## `kiln.Pot.fire`\n\nOnce.\n"
    api.add_source("kiln", write_files(user.project / "docs", {"api.md": page}))
    assert api.get_document_section("kiln/api", "fire").markdown.endswith("Once.\n")
