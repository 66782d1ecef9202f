"""A read adds no docs, but puts the libraries that the file imports in play."""

from gemdocs_hooks.hook.situation import Situation


def need(situation: Situation) -> None:
    event = situation.event
    if libraries := situation.libraries_imported(event.file, event.tool_output):
        situation.conversation.put_in_play(libraries)
