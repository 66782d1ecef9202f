"""A name that is declared only by pointing at another, as by `typeof fire`, gets that one's doc."""

from gemdocs_hooks.code.typescript.types import TypedPackage
from gemdocs_hooks.core.symbols import Symbol

MOST_POINTERS = 4


def borrow_docs(library: TypedPackage, symbol: Symbol) -> None:
    """It also gets the signatures by which it is called."""
    if symbol.doc or not symbol.is_public or symbol.kind not in ("variable", "property"):
        return
    lender = symbol
    for _ in range(MOST_POINTERS):
        found = library.symbol(_pointed_at(library, lender) or _callable_type(library, lender))
        if found is None or found.deprecation:
            return
        lender = found
        symbol.signature = "\n".join([symbol.signature, *_calls_in(lender)])
        if lender.doc:
            symbol.doc = lender.doc
            symbol.summary = lender.summary
            symbol.is_doc_borrowed = lender.is_public and lender.last_name == symbol.last_name
            return


def _calls_in(lender: Symbol) -> list[str]:
    lines = lender.signature.split("\n")
    if lender.kind == "method":
        return lines
    return [line for line in lines if line.startswith("function")]


def _pointed_at(library: TypedPackage, value: Symbol) -> str:
    """By `typeof fire`, `Memo<typeof Fire>` or `Kiln["fire"]`."""
    match value.facts.get("value"):
        case ["typeof", str(name)] | ["ref", _, ["typeof", str(name)]]:
            return name
        case ["index", ["ref", owner, *_], ["texts", key]]:
            return library.plain_type("generic", owner).shape().members().get(key, "")
    return ""


def _callable_type(library: TypedPackage, value: Symbol) -> str:
    """The interface that says how a variable is called. Another package's says nothing of it."""
    faces = library.value(value.name).faces if value.kind == "variable" else []
    for face in faces:
        if face.symbol.file == value.file and "calls" in face.symbol.facts:
            return face.symbol.name
    return ""
