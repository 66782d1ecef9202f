"""BeforeAgent, BeforeTool and AfterTool: the docs that the event calls for, or nothing."""

from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.hook.triggers.kinds import need_of
from gemdocs_hooks.search.need import Need

ROOM_FOR_CONTEXT = 8000

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.search.extracts import Extract


def answer(event: wire.Event) -> wire.Reply:
    if event.tool_failed:
        return {}
    situation = Situation(event)
    need = need_of(situation)
    if not need or _is_crowded(event):
        return {}
    from gemdocs_hooks.hook.delivery import deliver

    extracts = _look_up(situation, need)
    _report_damage(situation)
    reply = deliver(situation, need, extracts)
    if event.tool:
        return reply
    return wire.with_notice(reply, wire.notice(_requests(situation)))


def _look_up(situation: Situation, need: Need) -> "list[Extract]":
    is_prompt = not situation.event.tool
    if not is_prompt and need.remarks and not need.passages:
        return []  # the remarks say it all, so the search need not be loaded
    from gemdocs_hooks.search.retrieval import retrieve

    found = retrieve(situation.index, need)
    if is_prompt:
        situation.conversation.note_topic(found.topic)
    return found.extracts


def _is_crowded(event: wire.Event) -> bool:
    """The host cuts a long result from the end, where our context goes; a command's, elsewhere."""
    if event.tool == "run_shell_command":
        return False
    size = len(event.tool_output.encode("utf-8", "replace"))
    return size > wire.TOOL_RESULT_LIMIT - ROOM_FOR_CONTEXT


def _report_damage(situation: Situation) -> None:
    """A file that is missing because a sync has just swept it is no damage."""
    index = situation.index
    if index.damage and not index.is_outdated():
        from gemdocs_hooks.core import journal, manifest

        manifest.mark_damaged()
        for error in index.damage:
            journal.log("hook", error)


def _requests(situation: Situation) -> str:
    """Each conversation hears once of each source that waits for approval."""
    waiting = list(situation.index.notices.values())
    return "\n".join(situation.conversation.claim_notices(waiting)) if waiting else ""
