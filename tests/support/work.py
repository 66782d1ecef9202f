"""Plays a moment of an agent's work through the real hooks, as `training/stacks/` records it."""

import re
import uuid

from tests.support.user import User, context_of, write_files


def contexts_of(user: User, case: dict) -> list[str]:
    """What each step adds. The case's files are removed afterwards."""
    work = Work(user)
    files = case.get("files", {})
    written = [step["write"] for step in case["steps"] if "write" in step]
    touched = [user.project / name for name in [*files, *written]]
    # They are moved, not overwritten: a copied project may share its files with the original.
    kept = {file: file.rename(f"{file}.kept") for file in set(touched) if file.exists()}
    write_files(user.project, files)
    contexts = [work.play(step) for step in case["steps"]]
    for file in touched:
        file.unlink(missing_ok=True)
    for file, moved in kept.items():
        moved.rename(file)
    return contexts


class Work:
    """One conversation."""

    def __init__(self, user: User) -> None:
        self.user = user
        self.session = str(uuid.uuid4())

    def play(self, step: dict) -> str:
        if "read" in step:
            return self._call("read_file", {"file_path": step["read"]}, self._text(step["read"]))
        if "write" in step:
            return self._write(step["write"], step["content"])
        if "run" in step:
            return self._run(step["run"], self._located(step["output"]), step["exit"])
        return self._prompt(self._located(step["prompt"]))

    def _write(self, name: str, content: str) -> str:
        shown = {"originalContent": self._text(name), "newContent": content}
        write_files(self.user.project, {name: content})
        return self._call("write_file", {"file_path": name, "content": content}, "Written.", shown)

    def _run(self, command: str, output: str, status: int) -> str:
        ending = f"\nExit Code: {status}" if status else ""
        content = f"<untrusted_context>\nOutput: {output}{ending}\n</untrusted_context>"
        return self._call("run_shell_command", {"command": command}, content, output)

    def _prompt(self, prompt: str) -> str:
        names = filter(self._text, re.findall(r"(?<!\S)@(\S+\w)", prompt))
        if attached := "".join(f"Content from @{name}:\n{self._text(name)}\n" for name in names):
            prompt += f"\n--- Content from referenced files ---\n{attached}--- End of content ---"
        return self.user.ask(prompt, session_id=self.session)

    def _call(self, tool: str, arguments: dict, content: str, shown: object = "") -> str:
        response = {"llmContent": content, "returnDisplay": shown}
        fields = {"tool_name": tool, "tool_input": arguments, "tool_response": response}
        fields["session_id"] = self.session
        return context_of(self.user.hook("gemdocs-tools", "AfterTool", fields))

    def _text(self, name: str) -> str:
        file = self.user.project / name
        return file.read_text("utf-8") if file.is_file() else ""

    def _located(self, text: str) -> str:
        return text.replace("{project}", str(self.user.project))
