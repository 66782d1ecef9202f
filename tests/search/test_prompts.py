import pytest

LOG = "\n".join(f"12:00:{n % 60:02} INFO worker {n} flushed batch ok" for n in range(3000))
ANSWERS = {
    "own words": ("stop asking me before each edit", "auto_edit"),
    "identifier": ("what does general.vimMode do", "Enable Vim keybindings"),
    "flag": ("what does --resume take in gemini?", "--resume"),
    "typos": ("how do i restor a chekpoint in gemni", "/restore"),
    "pasted error": (
        "Failed to sign in. Message: Request contains an invalid argument",
        "GOOGLE_CLOUD_PROJECT",
    ),
    "after a log": (f"{LOG}\nhow do I resume my last gemini session?", "--resume"),
    "inside a log": (f"{LOG}\nhow do I resume my last gemini session?\n{LOG}", "--resume"),
    "chinese": ("gemini 怎么恢复上次的会话", "--resume"),
    "russian": ("как сменить тему в gemini cli", "/theme"),
    "mdx page": ("install gemini cli with homebrew", "brew install gemini-cli"),
}
SILENCES = [
    "rename fetchUser and fix the callers",
    "thanks, carry on",
    "add a useEffect hook that saves the form's theme",
    "把这个函数拆成两个",
    LOG,
    "fix this\n--- Content from referenced files ---\nHow do I restore a checkpoint in Gemini CLI?",
    "",
]


@pytest.mark.parametrize(("prompt", "evidence"), ANSWERS.values(), ids=ANSWERS)
def test_question_gets_its_answer(real_user, prompt, evidence):
    assert evidence in real_user.ask(prompt)


@pytest.mark.parametrize("prompt", SILENCES, ids=range(len(SILENCES)))
def test_other_work_gets_nothing(real_user, prompt):
    assert real_user.ask(prompt) == ""


def test_threshold_zero_opens_the_gate(real_user):
    prompt = "add a useEffect hook that saves the form's theme"
    assert "Source: gemini-cli" in real_user.ask(prompt, {"GEMDOCS_THRESHOLD": "0"})


@pytest.mark.parametrize("page", ["cli/checkpointing", "cli/sandbox", "cli/custom-commands"])
def test_a_search_for_a_pages_name_puts_that_page_first(real_user, page):
    name = page.partition("/")[2].replace("-", " ")
    assert real_user.json("search", name)[0]["id"] == f"gemini-cli/{page}"


def test_weaker_passages_do_not_stand_in_for_a_muted_answer(real_user):
    prompt = "what does .geminiignore's ! negation do?"
    assert "gemini-ignore.md" in real_user.ask(prompt)
    assert real_user.ask(prompt, {"GEMDOCS_MUTED": "Gemini-CLI/cli/gemini-ignore"}) == ""
