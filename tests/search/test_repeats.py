"""An example that a page shows again is indexed once."""

from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks import api
from gemdocs_hooks.build.indexing.repeats import without_repeats
from gemdocs_hooks.build.pages.passages import Passage
from gemdocs_hooks.search.terms import chunks
from tests.support.user import write_files


def example(*names, info="python"):
    lines = [f"kiln.{name}(shelf, cone, atmosphere)" for name in names for _ in range(24)]
    return "\n".join([f"```{info}", *lines, "```"])


def test_a_search_gives_an_example_once_and_the_page_keeps_every_copy(user, home):
    copies = [example("soak", info=f'python hl_lines="{line}"') for line in range(4)]
    page = "\n\n".join(["# Soaking", *copies, example("quench")])
    api.add_source("kiln", write_files(home / "kiln", {"soaking.md": page}))
    [document] = [found for found in api.list_documents() if found.id == "kiln/soaking"]
    assert api.get_document_content(document.id).markdown.count("hl_lines") == 4
    found = [result.markdown for result in api.search("kiln shelf cone atmosphere", source="kiln")]
    assert sorted(found) == sorted([copies[0], example("quench")])


def test_an_explanation_and_the_start_of_a_section_stay():
    explained = "Soak, and shelf. " * 12 + f"\n{example('soak')}"
    passages = [Passage(explained), Passage(explained), Passage(example("soak"), section=1)]
    assert without_repeats(passages) == passages


@given(st.lists(st.lists(st.sampled_from(["soak", "quench", "vent"]), min_size=1), max_size=6))
def test_no_word_of_a_page_is_lost(blocks):
    def words(passages):
        return set(chunks(" ".join(passage.text for passage in passages)))

    passages = [Passage(example(*names)) for names in blocks]
    assert words(without_repeats(passages)) == words(passages)
