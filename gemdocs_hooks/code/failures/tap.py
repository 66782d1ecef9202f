"""The reports that `node --test` prints where it has no terminal."""

from gemdocs_hooks.code.failures import node
from gemdocs_hooks.code.failures.failure import Failure


def failures(lines: list[str]) -> list[Failure]:
    found = []
    for at, line in enumerate(lines):
        if line.lstrip().startswith("failureType: "):
            fields = _fields(lines[at : at + node.MOST_LINES])
            if "stack" in fields:
                found += node.failures(_as_node_prints_it(fields))
    return found


def _fields(lines: list[str]) -> dict[str, list[str]]:
    """A value is in quotes after its name, or in the lines below that are indented further."""
    indent = len(lines[0]) - len(lines[0].lstrip())
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    for line in lines:
        name, _, rest = line[indent:].partition(":")
        if line.strip() == "...":
            break
        if name.isidentifier():
            value = fields[name] = [] if rest.startswith(" |") else [rest.strip()[1:-1]]
        else:
            value.append(line.strip())
    return fields


def _as_node_prints_it(fields: dict[str, list[str]]) -> list[str]:
    kind = "".join(fields.get("name", ["Error"]))
    first, *others = fields.get("error") or [""]
    return [f"{kind}: {first}", *others, *[f"    at {frame}" for frame in fields["stack"]], ""]
