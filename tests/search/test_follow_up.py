import pytest

FIRST = "where does gemini cli keep my custom commands?"
FOLLOW_UP = "and what about arguments?"


def test_a_follow_up_leans_on_the_last_answer(real_user):
    assert real_user.ask(FOLLOW_UP) == ""
    assert real_user.ask(FIRST, session_id="one")
    assert "{{args}}" in real_user.ask(FOLLOW_UP, session_id="one")


@pytest.mark.parametrize(
    "prompt", ["and now fix the failing test", "and the invoice totals?", "is that ok?", "but why?"]
)
def test_other_short_turns_get_nothing(real_user, prompt):
    assert real_user.ask(FIRST, session_id="one")
    assert real_user.ask(prompt, session_id="one") == ""


def test_the_topic_ends_with_the_next_piece_of_work(real_user):
    assert real_user.ask(FIRST, session_id="one")
    assert real_user.ask("rename fetchUser and fix the callers", session_id="one") == ""
    assert real_user.ask(FOLLOW_UP, session_id="one") == ""


def test_no_word_of_the_prompt_is_stored_for_it(real_user):
    assert real_user.ask("zanzibar here: " + FIRST, session_id="one")
    stored = [file.read_text() for file in real_user.state.glob("derived/conversations/*")]
    assert "topic gemini-cli" in stored[0]
    assert "zanzibar" not in stored[0]
