"""What a trigger may look at: the event and, opened only if it asks, the index and conversation."""

from gemdocs_hooks.hook.wire import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.hook.conversation import Conversation
    from gemdocs_hooks.search.index import Index


class Situation:
    def __init__(self, event: Event, index: "Index | None" = None) -> None:
        self.event = event
        self.opened_index = index
        self.reasons: list[str] = []
        """What a trigger saw and made of it, for `why`."""
        self._conversation: Conversation | None = None

    @property
    def conversation(self) -> "Conversation":
        if not self._conversation:
            from gemdocs_hooks.hook.conversation import Conversation

            self._conversation = Conversation(self.event)
        return self._conversation

    @property
    def index(self) -> "Index":
        if not self.opened_index:
            from gemdocs_hooks.search.index import Index

            self.opened_index = Index(self.event.cwd, self.conversation.cli)
        return self.opened_index

    def libraries_imported(self, path: str, text: str) -> list[str]:
        """The names of the unmuted sources that a source file imports."""
        from gemdocs_hooks.code.imports import import_paths

        paths, separator = import_paths(path, text)
        if not paths or not self.index.scopes:
            return []
        names = [
            record["name"] for each in paths for record in self.index.imported(each, separator)
        ]
        return [name for name in dict.fromkeys(names) if not self.index.is_muted(name)]
