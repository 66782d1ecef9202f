"""A run that fails or warns, or an error pasted into a prompt, where a library is the cause."""

import os

from gemdocs_hooks.code.failures.failure import NO_EXPORT, NO_MODULE, Failure, StackFrame
from gemdocs_hooks.code.failures.kinds import failures_in
from gemdocs_hooks.hook import wire
from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.search.need import Need

MOST_EXAMINED = 6
MOST_EXPLAINED = 3
MOST_CHARACTERS = 1950
LEAST_FOR_LEADS = 600
LONGEST_COMMAND = 20_000
_SHOWING_TEXT = {
    "cat", "head", "tail", "less", "sed", "awk", "grep", "rg", "git", "gh", "curl", "echo", "cd",
}  # fmt: skip
_INTERPRETERS = ("python", "node", "tsx", "ts-node", "bun", "deno", "uv")
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
_HIDING_STATUS = ("|", ";", "\n")
_FRAME_STARTS = ('File "', "at ", "❯ ")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.search.explanations.explanation import Diagnosis


def need(situation: Situation) -> Need | None:
    explained = diagnoses(situation)
    return _as_need(situation, explained) if explained else None


def diagnoses(situation: Situation) -> "list[Diagnosis]":
    """Of the command's failures, where there is something to say."""
    event = situation.event
    command = event.command[:LONGEST_COMMAND]
    output = event.command_output
    failures = failures_in(output)
    if script := _script_of(command):
        failures = _in_script(failures, output, script)
    if not failures:
        situation.reasons.append("The output has no error or warning in a form that is read.")
        return []
    from gemdocs_hooks.hook.shell import programs_in

    programs = programs_in(command, [])
    if programs and _SHOWING_TEXT.issuperset(dict(programs)):
        situation.reasons.append("The command only shows text, so its errors are not its own.")
        return []
    if not event.has_command_failed and not any(mark in command for mark in _HIDING_STATUS):
        situation.reasons.append("The command passed, so only warnings and missing names count.")
        failures = list(filter(_counts_in_a_passing_run, failures))
    given_code = command.replace(";", "\n").replace(' -c "', "\n").replace(" -c '", "\n")
    return _diagnoses(situation, failures, _folders(event, programs), given_code)


def _script_of(command: str) -> str:
    """The file that the command gives to an interpreter, or ""."""
    is_interpreted = False
    for word in command.partition(" -m ")[0].split():  # what follows is the module's argument
        if is_interpreted and word.endswith(_SCRIPTS):
            return word
        is_interpreted |= os.path.basename(word).startswith(_INTERPRETERS)
    return ""


def _in_script(failures: list[Failure], output: str, script: str) -> list[Failure]:
    """The script stands in for the project's code where the output shows none."""
    language = "python" if script.endswith(".py") else "typescript"
    if all(failure.is_warning for failure in failures):
        from gemdocs_hooks.code.failures import plain

        failures = failures + plain.failures(output, language)
    for failure in failures:
        if not failure.frames:
            failure.language = language
        if failure.language == language and _lacks_site(failure):
            failure.frames.insert(0, StackFrame(script, 0))
    return failures


def _lacks_site(failure: Failure) -> bool:
    """A library's own import that fails has nothing to do with the script."""
    if failure.complaint and failure.complaint.kind in (NO_MODULE, NO_EXPORT):
        return False
    return not failure.site


def _counts_in_a_passing_run(failure: Failure) -> bool:
    """A program or a test may well log an error that it has dealt with, but not one with advice."""
    return failure.is_warning or failure.is_plain or bool(failure.complaint or failure.address)


def pasted_need(situation: Situation, read: str, usual: Need) -> Need:
    """`read` is the part of a prompt that may hold an error, and `usual` the prompt's own need."""
    failures = failures_in(read)
    if not failures:
        return usual
    if explained := _diagnoses(situation, failures, [situation.event.cwd], read):
        return _as_need(situation, explained)
    usual.in_play = situation.conversation.in_play
    if read == usual.text:
        usual.text = _without_frames(read)
    return usual


def _without_frames(prompt: str) -> str:
    """A traceback's paths, code and stock phrases would outweigh its message in a search."""
    kept = []
    is_in_frames = False
    for line in prompt.split("\n"):
        is_in_frames = line[:1].isspace() and (
            is_in_frames or line.lstrip().startswith(_FRAME_STARTS)
        )
        if not is_in_frames and not line.startswith("Traceback (most recent call last)"):
            kept.append(line)
    return "\n".join(kept)


def _folders(event: wire.Event, programs: list[tuple[str, list[str]]]) -> list[str]:
    """Where the output's relative paths may start, the likeliest first."""
    folders = [os.path.join(event.cwd, wire.text_at(event.arguments, "dir_path"))]
    for name, arguments in programs:
        if name == "cd" and arguments:
            folders.insert(0, os.path.join(folders[0], arguments[0]))
    return [folder for folder in folders if "\0" not in folder] or [event.cwd]


def _diagnoses(
    situation: Situation, failures: list[Failure], folders: list[str], given_code: str
) -> "list[Diagnosis]":
    explained: list[Diagnosis] = []
    for failure in _possibly_of_libraries(situation, failures)[:MOST_EXAMINED]:
        explanation = _explain(situation, failure, folders, given_code, explained)
        situation.reasons.append(f"{failure.title} is {explanation.reason}.")
        if not explanation.is_empty:
            explained.append(explanation)
        if len(explained) == MOST_EXPLAINED:
            break
    return explained


def _possibly_of_libraries(situation: Situation, failures: list[Failure]) -> list[Failure]:
    from gemdocs_hooks.code.failures.blame import why_no_library

    kept = []
    for failure in failures:
        if reason := why_no_library(failure):
            situation.reasons.append(f"{failure.title} is {reason}.")
        else:
            kept.append(failure)
    if kept and not situation.index.scopes:
        situation.reasons.append("No library has docs here.")
        return []
    return kept


def _explain(
    situation: Situation,
    failure: Failure,
    folders: list[str],
    given_code: str,
    earlier: "list[Diagnosis]",
) -> "Diagnosis":
    from gemdocs_hooks.search.explanations.explaining import explain
    from gemdocs_hooks.search.explanations.scene import Scene

    scene = Scene(situation.index, failure, folders, given_code)
    scene.wants_leads = not any(each.leads or each.passages for each in earlier)
    packages = [frame.package for frame in reversed(failure.library_frames)]
    for package in dict.fromkeys([] if failure.is_warning else packages):
        if records := scene.records_for(package):
            situation.conversation.put_in_play([record["name"] for record in records])
            break
    return explain(scene)


def _as_need(situation: Situation, explained: "list[Diagnosis]") -> Need:
    from gemdocs_hooks.core.shortening import received_size

    found = Need("", is_certain=True)
    room = min(MOST_CHARACTERS, situation.index.settings["budget"])
    for explanation in explained:
        for key, remark in explanation.remarks.items():
            has_room = received_size(remark) <= room - LEAST_FOR_LEADS
            if key not in found.remarks and (has_room or not found.remarks):
                found.remarks[key] = remark
                room -= received_size(remark)
    for explanation in explained:
        digest = explanation.digest(room // 2 if explanation.passages else room)
        found.remarks |= digest
        found.passages += explanation.passages
        room -= sum(map(received_size, digest.values()))
    found.most_characters = max(room, 1)
    return found
