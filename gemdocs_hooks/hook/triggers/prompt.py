"""A prompt, with what its attached files and the conversation so far import."""

from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.hook.wire import both_ends
from gemdocs_hooks.search.need import Need

# Our slash commands expand to text that starts with the mark, and already holds docs.
_OUR_COMMANDS = ("[gemdocs]", "/gemdocs:")
# Each reader of errors needs one of these. Most prompts have none, and load no reader.
_SIGNS_OF_OUTPUT = ("Error", "Exception", "Warning: ", "Traceback (", "error TS", ".go:", ".rs:")


def need(situation: Situation) -> Need | None:
    event, conversation = situation.event, situation.conversation
    if event.prompt[:200].lstrip().startswith(_OUR_COMMANDS):
        situation.reasons.append("It is one of gemdocs' own commands.")
        return None
    found = Need(event.prompt)
    for path, text in event.attached_files():
        found.attached += situation.libraries_imported(path, text)
    found.in_play = conversation.in_play
    found.topic = conversation.topic
    if found.attached:
        situation.reasons.append(f"The attached files import {', '.join(found.attached)}.")
        conversation.put_in_play(found.attached)
    read = both_ends(event.prompt)
    if any(sign in read for sign in _SIGNS_OF_OUTPUT):
        from gemdocs_hooks.hook.triggers import failure

        return failure.pasted_need(situation, read, found)
    return found
