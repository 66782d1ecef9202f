"""What a conversation has had from us: extracts, denials and its last topic. Never a prompt.

| Line in its file | Meaning |
| --- | --- |
| `cli IDENTITY` | The install of the CLI that it runs in |
| `topic WORD...` | What the last answer was about |
| `using SOURCE...` | The libraries in play, latest first |
| `told KEY...` | Notices that the user has seen |
| `denied KEY...` | Mistakes that the guard has denied |
| `sent ROUTE MOMENT HOOK KEY...` | Extracts that one hook process sent, for the event at MOMENT |
| `read TRANSCRIPT SIZE` | How far the host's transcript has been read |
| `lost READS WHAT...` | After that many reads, the extracts of these routes or hooks were gone |

A ROUTE is `prompt`, `tool`, or the name of a subagent, which has a context of its own.
Most prompts get nothing, so what reads the transcript is imported late.
"""

import os
from zlib import adler32, crc32

from gemdocs_hooks.hook.conversation_file import ConversationFile
from gemdocs_hooks.hook.wire import Event

MOST_IN_PLAY = 6
_MAIN_ROUTES = ("prompt", "tool")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.hook.transcript import News


def fingerprint(text: str) -> str:
    """A short name for any text, safe in a path. `hashlib` would take too long to import."""
    data = text.encode("utf-8", "replace")
    return f"{crc32(data):08x}{adler32(data):08x}"


class _Sending:
    """A `sent` line."""

    def __init__(self, words: list[str]) -> None:
        self.route, self.moment, self.hook, *self.keys = words


class Conversation:
    """With no session id, as in a run by hand, nothing is remembered."""

    def __init__(self, event: Event) -> None:
        self._event = event
        name = fingerprint(event.session) if event.session else ""
        self._file = ConversationFile(name, is_start=event.name == "SessionStart")
        self._known_route = ""

    @property
    def cli(self) -> str:
        return " ".join(self._file.last("cli"))

    def note_cli(self, identity: str) -> None:
        if identity != self.cli:
            self._file.add("cli", identity)

    @property
    def topic(self) -> list[str]:
        """The source that answered the last prompt, then terms of the passage that it gave."""
        return self._file.last("topic")

    def note_topic(self, topic: list[str]) -> None:
        if topic != self.topic:
            self._file.add("topic", *topic)

    @property
    def in_play(self) -> list[str]:
        """The sources that its files import, or in which a run failed."""
        return self._file.last("using")

    def put_in_play(self, sources: list[str]) -> None:
        in_play = list(dict.fromkeys([*sources, *self.in_play]))[:MOST_IN_PLAY]
        if in_play != self.in_play:
            self._file.add("using", *in_play)

    def claim_denials(self, mistakes: list[str]) -> set[str]:
        return self._claim("denied", mistakes)

    def claim_notices(self, notices: list[str]) -> list[str]:
        return sorted(self._claim("told", notices))

    def _claim(self, kind: str, texts: list[str]) -> set[str]:
        """Those that are new. None, if that cannot be recorded: they would repeat for ever."""
        known = set()
        for keys in self._file.every(kind):
            known.update(keys)
        new = {text for text in texts if fingerprint(text) not in known}
        if not new or not self._event.session:
            return new
        is_recorded = self._file.add(kind, *map(fingerprint, new))
        return new if is_recorded else set()

    def sent(self) -> set[str]:
        """The extracts that the agent behind this event still has."""
        self._notice_losses()
        return set(self._first_senders())

    def claim_extracts(self, keys: list[str]) -> set[str]:
        """Record these as sent. Gives those that a hook running beside us recorded first."""
        if not self._standing():
            self._note_read()
        me = os.urandom(4).hex()
        self._file.add("sent", self._route(), fingerprint(self._event.timestamp), me, *keys)
        senders = self._first_senders()
        return {key for key in keys if senders.get(key, me) != me}

    def _route(self) -> str:
        from gemdocs_hooks.hook.transcript import calling_subagents

        if not self._known_route:
            callers = calling_subagents(self._event)
            if not callers:
                self._known_route = "tool" if self._event.tool else "prompt"
            elif len(callers) == 1:
                self._known_route = fingerprint(callers[0])
            else:  # it may be any of them, so it counts as one that has had nothing
                self._known_route = os.urandom(8).hex()
        return self._known_route

    def _first_senders(self) -> dict[str, str]:
        """For each extract that this agent has, the hook that sent it."""
        routes = _MAIN_ROUTES if self._route() in _MAIN_ROUTES else (self._route(),)
        senders: dict[str, str] = {}
        for sending in self._standing():
            if sending.route in routes:
                for key in sending.keys:
                    senders.setdefault(key, sending.hook)
        return senders

    def _standing(self) -> list[_Sending]:
        """What was sent and has not been lost since."""
        standing = []
        losses = []
        for kind, *words in self._file.lines:
            if kind == "sent" and len(words) > 3:
                standing.append(_Sending(words))
            # Hooks that run at once all record the same loss, and only the first may count.
            elif kind == "lost" and words not in losses:
                losses.append(words)
                standing = [s for s in standing if s.route not in words and s.hook not in words]
        return standing

    def _notice_losses(self) -> None:
        from gemdocs_hooks.hook import transcript

        size = transcript.size_of(self._event)
        reads = self._reads()
        if not size or not reads or not self._standing():
            return
        name, start = reads[-1]
        unconfirmed = self._unconfirmed(has_grown=size > start)
        if size == start and not unconfirmed:
            return
        news = transcript.News(self._event, start)
        if news.is_history_cut or name != fingerprint(self._event.transcript):
            self._note_loss(len(reads), list(_MAIN_ROUTES))
        else:
            self._note_loss(len(reads), _lost_in_part(news, unconfirmed))
        self._note_read()

    def _note_loss(self, reads: int, lost: list[str]) -> None:
        if lost:
            self._file.add("lost", str(reads), *lost)

    def _unconfirmed(self, has_grown: bool) -> list[str]:
        """The hooks that sent something since the last read, which the transcript should now show.

        A prompt is recorded before the next event, and a tool's result before the next record.
        """
        now = fingerprint(self._event.timestamp)
        hooks: list[str] = []
        for kind, *words in self._file.lines:
            if kind == "read":
                hooks = []
            elif kind == "sent" and len(words) > 3:
                sending = _Sending(words)
                is_recorded = sending.route == "prompt" or (sending.route == "tool" and has_grown)
                if is_recorded and sending.moment != now:
                    hooks.append(sending.hook)
        return hooks

    def _reads(self) -> list[tuple[str, int]]:
        reads = []
        for words in self._file.every("read"):
            if len(words) == 2 and words[1].isdecimal():
                reads.append((words[0], int(words[1])))
        return reads

    def _note_read(self) -> None:
        from gemdocs_hooks.hook.transcript import size_of

        self._file.add("read", fingerprint(self._event.transcript), str(size_of(self._event)))


def _lost_in_part(news: "News", unconfirmed: list[str]) -> list[str]:
    lost = []
    if news.are_tool_results_gone:
        lost.append("tool")
    if news.lacks_our_context:
        lost += unconfirmed
    return lost
