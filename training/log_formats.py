"""Finds what a person typed, in the logs that SpecStory and aider write."""

import re

SHORTEST_PROMPT = 3
_SPEAKER = re.compile(r"^_\*\*((?:User|Assistant|Agent)[^\n]*?)\*\*_[ \t]*$", re.M)
_ADDED_BY_THE_AGENT = re.compile(
    r"<(system[-_]\w+|ide_\w+|\w+[-_]notification|local-command-\w+|command-\w+|bash-\w+"
    r"|environment_context|turn_aborted|attached_files|timestamp|skill|user_instructions)>.*?</\1>",
    re.S,
)
_QUERY = re.compile(r"<user_query>(.*?)</user_query>|## My request for Codex:(.*)", re.S)
_AIDERS_MODE = re.compile(r"/(?:ask|code|architect)\s+")
_COMMAND = re.compile(r"!|/[\w:-]*(?:\s|$)")
_WRITTEN_BY_THE_AGENT = (
    "[Request interrupted", "This session is being continued", "Caveat: The messages",
    "Base directory for this skill", "# AGENTS.md instructions", "Stop hook feedback",
    "Implement the plan as specified, it is attached", "<tool-use", "Tool use:", "@agent ",
)  # fmt: skip


def is_log(path: str) -> bool:
    is_specstorys = ".specstory/history/" in path and path.endswith(".md")
    return is_specstorys or path.endswith((".aider.input.history", ".aider.chat.history.md"))


def prompts_in_log(path: str, text: str) -> list[str]:
    typed = map(_as_typed, _turns(path, text.replace("\r\n", "\n")))
    return list(filter(_is_a_prompt, typed))


def _turns(path: str, text: str) -> list[str]:
    if path.endswith(".aider.input.history"):
        return _marked_blocks("+", text)
    if path.endswith(".aider.chat.history.md"):
        # A heading in the model's reply lacks the two spaces.
        return _marked_blocks("#### ", text, "  ")
    _, *parts = _SPEAKER.split(text)
    turns = zip(parts[::2], parts[1::2], strict=True)
    own = [said for who, said in turns if who.startswith("User") and "sidechain" not in who]
    return [said.rstrip("-\n ") for said in own]


def _marked_blocks(start: str, text: str, end: str = "") -> list[str]:
    line = f"^{re.escape(start)}(.*){end}\n"
    blocks = re.finditer(f"(?:{line})+", text, re.M)
    return ["\n".join(re.findall(line, block[0], re.M)) for block in blocks]


def _as_typed(turn: str) -> str:
    turn = _ADDED_BY_THE_AGENT.sub("", turn).strip()
    if query := _QUERY.search(turn):
        turn = (query[1] or query[2] or "").strip()
    mode = _AIDERS_MODE.match(turn)
    return turn[mode.end() :] if mode else turn


def _is_a_prompt(typed: str) -> bool:
    is_for_the_program = _COMMAND.match(typed) or typed.startswith(_WRITTEN_BY_THE_AGENT)
    return len(typed) >= SHORTEST_PROMPT and not is_for_the_program
