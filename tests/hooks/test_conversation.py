import json

import pytest

from gemdocs_hooks.core import journal
from gemdocs_hooks.hook import conversation_file, wire
from gemdocs_hooks.hook.conversation import Conversation
from tests.hooks.events import (
    ANSWER,
    DELIVERY,
    OTHER_ANSWER,
    OTHER_QUESTION,
    PROMPT,
    QUESTION,
    call,
    delivered,
    files_in,
    replies,
    start,
)
from tests.support.user import context_of, write_files

CUTS = {
    "compression": {"$patch": {"removeIds": ["1"]}},
    "rewind": {"$rewindTo": "1"},
}


class Chat(dict):
    """The fields of one conversation's events, with its transcript."""

    def __init__(self, home):
        self.transcript = home / "chat.jsonl"
        super().__init__(session_id="one", transcript_path=str(self.transcript))
        self.add({"sessionId": "one"})

    def add(self, record):
        with self.transcript.open("a") as file:
            print(json.dumps(record, separators=(",", ":")), file=file)


@pytest.fixture
def chat(home):
    return Chat(home)


def test_extract_is_sent_once_per_conversation(synced, chat):
    reply = synced.hook(*PROMPT, {"prompt": QUESTION, **chat})
    assert ANSWER in context_of(reply)
    assert reply["systemMessage"].startswith("Added gemini-cli 0.72.0 docs: Checkpointing")
    chat.add({"content": 'a message that quotes {"$rewindTo": 1, "removeIds": []}'})
    assert synced.hook(*PROMPT, {"prompt": QUESTION, **chat}) == {}
    assert OTHER_ANSWER in synced.ask(OTHER_QUESTION, **chat)
    assert ANSWER in synced.ask(QUESTION, session_id="two")


@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
def test_extract_is_sent_once_more_after_history_is_cut(synced, chat, cut):
    synced.ask(QUESTION, **chat)
    chat.add({"content": "x" * 3_000_000})
    chat.add(cut)
    assert ANSWER in synced.ask(QUESTION, **chat)
    chat.add({"content": "more"})
    assert synced.ask(QUESTION, **chat) == ""


def test_transcript_that_shrank_was_rewound(synced, chat):
    synced.ask(QUESTION, **chat)
    chat.transcript.write_text("{}")
    assert ANSWER in synced.ask(QUESTION, **chat)


def test_subagent_frees_only_what_tools_sent(real_user, chat):
    read, question = call("read_file", file_path=".geminiignore"), "what does general.vimMode do"
    assert delivered(real_user, read, **chat) and real_user.ask(question, **chat)
    assert delivered(real_user, read, **chat) == ""
    chat.add({"toolCalls": [{"resultDisplay": {"isSubagentProgress": True}}]})
    assert "Ignoring files" in delivered(real_user, read, **chat)
    assert real_user.ask(question, **chat) == ""


@pytest.mark.parametrize("output", ["<tool_output_masked>...", "cut short in a new way"])
def test_rewritten_tool_result_frees_only_what_tools_sent(real_user, chat, output):
    read, question = call("read_file", file_path=".geminiignore"), "what does general.vimMode do"
    assert delivered(real_user, read, **chat) and real_user.ask(question, **chat)
    chat.add({"$patch": {"updates": [{"id": "1", "content": [{"functionCall": {}}]}]}})
    assert delivered(real_user, read, **chat) == ""
    result = {"functionResponse": {"response": {"output": output}}}
    chat.add({"$patch": {"updates": [{"id": "2", "content": [result]}]}})
    assert "Ignoring files" in delivered(real_user, read, **chat)
    assert real_user.ask(question, **chat) == delivered(real_user, read, **chat) == ""


def test_extract_that_the_transcript_never_got_is_sent_again(synced, chat):
    chat.transcript.write_text('{"sessionId":"one","projectHash":"1"}\n')
    assert ANSWER in synced.ask(QUESTION, **chat, timestamp="1")
    assert synced.ask(QUESTION, **chat, timestamp="1") == "", "a twin hook, for the same prompt"
    context = synced.ask(QUESTION, **chat, timestamp="2")
    assert ANSWER in context
    chat.add({"type": "user", "content": [{"text": f"<hook_context>{context}</hook_context>"}]})
    assert OTHER_ANSWER in synced.ask(OTHER_QUESTION, **chat, timestamp="3")
    assert synced.ask(QUESTION, **chat, timestamp="4") == ""
    assert OTHER_ANSWER in synced.ask(OTHER_QUESTION, **chat, timestamp="5")


def test_new_transcript_is_a_new_context(synced, chat):
    synced.ask(QUESTION, **chat)
    chat.add({"content": "more"})
    chat["transcript_path"] = str(chat.transcript.rename(synced.home / "next.jsonl"))
    assert ANSWER in synced.ask(QUESTION, **chat)


def test_subagents_that_call_at_once_each_get_the_extract(real_user, chat):
    read = call("read_file", file_path=".geminiignore")
    assert delivered(real_user, read, **chat)
    waiting = json.dumps({"toolCalls": [{"name": "read_file", "status": "scheduled"}]})
    write_files(real_user.home, {"one/a.jsonl": waiting, "one/b.jsonl": waiting})
    assert delivered(real_user, read, **chat) and delivered(real_user, read, **chat)


def test_parallel_hooks_send_an_extract_once(real_user, chat):
    read = call("read_file", file_path=".geminiignore") | chat
    for _ in range(2):
        sent = "".join(map(context_of, replies(real_user, DELIVERY, [read] * 6)))
        assert sent.count("How it works") == 1
        chat.add(CUTS["compression"])


def test_hooks_that_read_before_either_wrote_claim_an_extract_once(chat):
    Conversation(wire.Event(chat)).claim_extracts(["key"])
    chat.add(CUTS["compression"])
    first, second = Conversation(wire.Event(chat)), Conversation(wire.Event(chat))
    assert (first.sent(), first.claim_extracts(["key"])) == (set(), set())
    assert second.claim_extracts(["key"]) == {"key"}
    assert second.sent() == {"key"}


def test_two_hooks_that_notice_one_loss_do_not_undo_each_other(chat):
    Conversation(wire.Event(chat)).claim_extracts(["key"])
    chat.add(CUTS["compression"])
    first, second = Conversation(wire.Event(chat)), Conversation(wire.Event(chat))
    first.sent()
    first.claim_extracts(["key"])
    assert second.sent() == {"key"}


def test_damaged_record_does_not_end_the_conversation(synced, chat):
    synced.ask(QUESTION, **chat)
    (file,) = files_in(synced.state / "derived/conversations")
    file.write_bytes(file.read_bytes() + b"read 12sent\nlost\nsent\n\xff\x00\nread\n")
    assert OTHER_ANSWER in synced.ask(OTHER_QUESTION, **chat)


def test_notices_can_be_switched_off(synced):
    reply = synced.hook(*PROMPT, {"prompt": QUESTION}, GEMDOCS_NOTICES="off")
    assert list(reply) == ["hookSpecificOutput"]


def test_text_that_the_user_did_not_type_is_not_answered(synced):
    assert synced.ask(f"[gemdocs] The user searched for: {QUESTION}") == ""
    assert synced.ask(f"zzz\n--- Content from referenced files ---\n{QUESTION}") == ""
    added = synced.ask(f"<hook_context>{QUESTION}</hook_context>\n\n{OTHER_QUESTION}")
    assert OTHER_ANSWER in added and ANSWER not in added


def test_old_conversations_are_forgotten_at_a_start(synced):
    folder = synced.state / "derived/conversations"
    folder.mkdir()
    for number in range(conversation_file.MOST_CONVERSATIONS):
        (folder / str(number)).touch()
    synced.ask(QUESTION, session_id="recent")
    start(synced)
    assert len(files_in(folder)) <= 402
    assert synced.ask(QUESTION, session_id="recent") == ""


def test_conversations_stay_bounded_with_no_start_hook(home):
    for number in range(1500):
        Conversation(wire.Event({"session_id": str(number)})).claim_extracts(["key"])
    assert 400 <= len(files_in(home)) < 700


def test_one_conversation_and_the_log_stay_bounded(home):
    chat = Conversation(wire.Event({"session_id": "long"}))
    chat.note_cli("0.72.0")
    for number in range(600):
        chat.note_topic([str(number), "x" * 2000])
        journal.log("test", f"{number} " + "x" * 2000)
    sizes = {file.name: file.stat().st_size for file in files_in(home)}
    assert len(sizes) == 3 and max(sizes.values()) < journal.LARGEST_JOURNAL + 3000
    assert (chat.cli, chat.topic[0]) == ("0.72.0", "599")
    assert " 599 " in journal.lines(journal.LOG)[-1]
