"""Every trigger. Each is imported only for its own events."""

from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.search.need import Need

# By event and tool. The first that has a need speaks.
TRIGGERS = {
    ("BeforeAgent", ""): ("prompt",),
    ("AfterTool", "read_file"): ("configuration", "read"),
    ("AfterTool", "write_file"): ("configuration", "write"),
    ("AfterTool", "replace"): ("configuration", "write"),
    ("AfterTool", "run_shell_command"): ("installation", "configuration", "failure"),
    ("AfterTool", "web_fetch"): ("configuration", "web"),
    ("AfterTool", "google_web_search"): ("configuration", "web"),
}
_BEFORE_ANY_TOOL = ("configuration",)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Trigger(Protocol):
        def need(self, situation: Situation) -> Need | None:
            """None if the event calls for no docs."""


def need_of(situation: Situation) -> Need | None:
    event = situation.event
    names = TRIGGERS.get((event.name, event.tool), ())
    for name in _BEFORE_ANY_TOOL if event.name == "BeforeTool" else names:
        trigger: Trigger = __import__(f"{__package__}.{name}", fromlist=["need"])
        if need := trigger.need(situation):
            return need
    return None
