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
    """The words of each command in a shell line, up to a here-document. Quotes make one word."""
    head, here, rest = command.replace("\\\n", " ").partition("<<")
    commands = [[""]]
    quote = ""
    for character in head + here + rest.partition("\n")[0]:
        if character == quote:
            quote = ""
        elif quote:
            commands[-1][-1] += character
        elif character in "'\"":
            quote = character
        else:
            _add_unquoted(commands, character)
    return [list(filter(None, words)) for words in commands]


def _add_unquoted(commands: list[list[str]], character: str) -> None:
    """A redirection counts as a command named `>`."""
    if character == ">":
        commands.append([">", ""])
    elif character in ";|&\n()`":
        commands.append([""])
    elif character in " \t<":
        commands[-1].append("")
    else:
        commands[-1][-1] += character
