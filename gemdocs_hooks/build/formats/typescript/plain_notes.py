"""The notation of TypeScript's own types, and of a union of types that are already noted."""

from typing import Any

Notation = list[Any] | None

MOST_TEXTS = 40
NOTHING = ["kind"]
PRIMITIVES: dict[str, Notation] = {
    "Error": ["mapped", ["texts", "cause", "message", "name", "stack"], None],
    "bigint": ["kind", "number"],
    "boolean": ["kind", "boolean"],
    "false": ["kind", "boolean"],
    "never": NOTHING,
    "null": NOTHING,
    "number": ["kind", "number"],
    "object": ["record", None],
    "string": ["kind", "string"],
    "symbol": ["kind", "builtin"],
    "true": ["kind", "boolean"],
    "undefined": NOTHING,
    "void": NOTHING,
}
# TypeScript's own generic types: the tag for each, and how many of its arguments that takes.
UTILITIES = {
    "Array": ("array", 1),
    "Awaited": ("awaited", 1),
    "Exclude": ("conditional", 1),
    "Extract": ("loose", 1),
    "InstanceType": ("instance", 1),
    "NoInfer": ("and", 1),
    "NonNullable": ("and", 1),
    "Omit": ("omit", 2),
    "Partial": ("and", 1),
    "Pick": ("pick", 2),
    "Promise": ("promise", 1),
    "PromiseLike": ("promise", 1),
    "Readonly": ("and", 1),
    "ReadonlyArray": ("array", 1),
    "Record": ("mapped", 2),
    "Required": ("and", 1),
    "ReturnType": ("result", 1),
}
# No object literal is one of these, so they add no keys to a union of options.
BUILTINS = {"ArrayBuffer", "Blob", "Buffer", "Date", "Map", "RegExp", "Set", "URL", "Uint8Array"}


def union_note(members: list[Notation]) -> Notation:
    """With its plain kinds, and its texts, each gathered into one part."""
    kinds: list[str] = []
    texts: list[str] = []
    others: list[Notation] = []
    for noted in members:
        if noted and noted[0] == "kind":
            kinds += noted[1:]
        elif noted and noted[0] == "texts":
            texts += noted[1:]
        else:
            others.append(noted)
    others += _simple_parts(kinds, texts)
    return others[0] if len(others) == 1 else ["or", *others]


def _simple_parts(kinds: list[str], texts: list[str]) -> list[Notation]:
    simple: list[Notation] = []
    if len(texts) > MOST_TEXTS:
        kinds.append("string")
    elif texts:
        simple.append(["texts", *texts])
    if kinds:
        simple.append(["kind", *sorted(set(kinds))])
    return simple
