"""BeforeTool and AfterTool: the docs for a call that concerns Gemini CLI itself."""

from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.routes import need_of


def answer(event: wire.Event) -> wire.Reply:
    # The host cuts a long result from the end, which is where our context goes.
    is_crowded = len(event.tool_output.encode("utf-8", "replace")) > wire.TOOL_RESULT_LIMIT - 8000
    if event.tool_failed or (is_crowded and event.tool != "run_shell_command"):
        return {}
    if not (need := need_of(event)):
        return {}
    from gemdocs_hooks.hook.conversation import Conversation
    from gemdocs_hooks.hook.delivery import deliver
    from gemdocs_hooks.search.extracts import choose
    from gemdocs_hooks.search.index import Index
    from gemdocs_hooks.search.lookup import look_up

    conversation = Conversation(event)
    index = Index(event.cwd, conversation.cli)
    hits = look_up(index, need.ask, need.names, need.pages, only_those_pages=need.is_narrow)
    chosen = choose(hits, index.settings["budget"])
    notices = index.settings["notices"]
    return deliver(event, conversation, chosen, notices=notices, is_ranked=not need.names)
