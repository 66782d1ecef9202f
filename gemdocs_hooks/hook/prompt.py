"""BeforeAgent: the docs that answer the prompt, or nothing."""

from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.conversation import Conversation
from gemdocs_hooks.hook.delivery import deliver
from gemdocs_hooks.search import extracts
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.verdicts import judge, wanted_hits


def answer(event: wire.Event) -> wire.Reply:
    if _is_our_own_command(event.prompt):
        return {}
    conversation = Conversation(event)
    index = Index(event.cwd, conversation.cli)
    query, verdicts = judge(index, event.prompt)
    hits, topic = wanted_hits(verdicts), conversation.topic
    if hits or topic:
        from gemdocs_hooks.search.follow_up import follow_up_hits, topic_of

        topic = topic_of(query, verdicts[0]) if hits else topic
        hits = hits or follow_up_hits(index, event.prompt, topic)
    chosen = extracts.choose(hits, index.settings["budget"])
    conversation.note_topic(topic if chosen else [])
    return deliver(event, conversation, chosen, notices=index.settings["notices"])


def _is_our_own_command(prompt: str) -> bool:
    """Our slash commands expand to text that starts with the mark, and already holds docs."""
    return prompt[:200].lstrip().startswith((extracts.MARK, "/gemdocs:"))
