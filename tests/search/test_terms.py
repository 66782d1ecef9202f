import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.core import keys
from gemdocs_hooks.search.sentences import MOST_CHARACTERS, sentences
from gemdocs_hooks.search.stems import stem
from gemdocs_hooks.search.terms import LONGEST_TERM, terms

TERMS = {
    "general.vimMode": ["`general.vimmode", "`vimmode", "general", "vim", "mode"],
    "(--resume)": ["`--resume", "resum"],
    "`/chat`.": ["`/chat", "chat"],
    "GEMINI_API_KEY": ["`gemini_api_key", "gemini", "api", "key"],
    "HTTPServer": ["`httpserver", "http", "server"],
    "read-write": ["read", "write"],
    "don't, don’t": ["dont", "dont"],
    "设置mcp服务器": ["设置", "mcp", "服务", "务器"],
    "Café ПРИВЕТ": ["café", "привет"],
    "(a+)+$ NEAR( * %": ["a", "near"],
}
FAMILIES = [
    "configure configuration configuring configured",
    "install installs installation installed",
    "notify notification notifications",
    "run runs running",
    "use uses used using",
    "delete deleted deletion",
    "policy policies",
    "cookie cookies",
    "embed embeds embedded embedding",
    "cancel cancelled canceled cancellation",
    "menu menus",
]


@pytest.mark.parametrize(("text", "expected"), TERMS.items())
def test_terms(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize("family", FAMILIES)
def test_forms_of_a_word_share_a_stem(family):
    assert len({stem(word) for word in family.split()}) == 1


@pytest.mark.parametrize(
    "pair",
    ["settings set", "CORS core", "cors core", "note not", "state stat", "plane plan", "NATS NAT"],
)
def test_different_words_stay_apart(pair):
    one, other = map(terms, pair.split())
    assert one != other


@pytest.mark.parametrize(("text", "term"), [("CORS", "cors"), ("NATS", "nats"), ("URLs", "url")])
def test_an_acronym_stays_whole(text, term):
    assert terms(text) == [term]


def test_the_lexicons_stems_are_the_stemmers(index):
    words = ["running", "settings", "policies", "zorblatting", "authorisation"]
    assert list(map(index.lexicon.stem, words)) == list(map(stem, words))


@given(st.text(st.characters() | st.sampled_from("aB1._-/@$: '\ud800")))
def test_no_term_can_pose_as_another_key_of_the_index(text):
    marks = {key[0] for name, key in vars(keys).items() if name.isupper() and isinstance(key, str)}
    for term in terms(text):
        assert term.split() == [term]
        assert term[0] not in marks
        assert len(term) <= 2 * LONGEST_TERM


@given(st.lists(st.text(max_size=300), max_size=40).map("\n".join), st.integers(1, 30))
def test_what_is_read_of_a_prompt_is_bounded_and_its_own(text, repeats):
    read = sentences(text * repeats, ["gemini"])
    assert sum(len(sentence) for sentence, _ in read) <= MOST_CHARACTERS
    assert all(sentence in text * repeats for sentence, _ in read)


def test_the_question_is_the_sentence_that_asks():
    read = sentences("The build is red. How do I see why? Thanks a lot.", [])
    assert [sentence for sentence, asks in read if asks] == ["How do I see why?"]


def test_a_line_that_names_a_source_is_found_in_the_middle_of_a_log():
    log = "INFO flushed batch 17 in 4 ms\n" * 500
    line = "Drizzle says the relation is ambiguous"
    assert line in dict(sentences(f"{log}{line}\n{log}", [stem("drizzle")]))
