"""Reads just enough of a shell line to say which programs it runs."""

import os


def programs_in(command: str, wrappers: list[str]) -> list[tuple[str, list[str]]]:
    """The name and arguments of each program that a shell line runs, also through `sh -c`."""
    found = []
    for words in _simple_commands(command):
        starts = (at for at, word in enumerate(words) if not _is_prelude(word, wrappers))
        if (start := next(starts, None)) is None:
            continue
        program = words[start]
        if start and words[start - 1] in ("-c", "-lc"):
            found += programs_in(program, wrappers)
        elif program[0] == "@":  # an npm package, perhaps with a version
            found.append(("@" + program.split("@")[1], words[start + 1 :]))
        else:
            found.append((os.path.basename(program), words[start + 1 :]))
    return found


def _is_prelude(word: str, wrappers: list[str]) -> bool:
    """Whether it comes before the program: a wrapper, its option or number, or a variable."""
    name, equals, _ = word.partition("=")
    return word in wrappers or word[0] in "-0123456789" or bool(equals and name.isidentifier())


def _simple_commands(command: str) -> list[list[str]]:
    """The words of each command in a shell line, up to a here-document. Quotes make one word.

    A redirection counts as a command named `>`.
    """
    commands, quote = [[""]], ""
    head, here, rest = command.replace("\\\n", " ").partition("<<")
    for character in head + here + rest.partition("\n")[0]:
        if character == quote or (not quote and character in "'\""):
            quote = "" if quote else character
        elif not quote and character in ";|&\n()`>":
            commands.append([">", ""] if character == ">" else [""])
        elif not quote and character in " \t<":
            commands[-1].append("")
        else:
            commands[-1][-1] += character
    return [[word for word in words if word] for words in commands]
