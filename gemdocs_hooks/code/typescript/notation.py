"""How a declaration's types are stored, for a check to work out later.

Generic types cannot be worked out before their arguments are known, so each symbol that has
types to tell of comes with its `facts`:

    generics      for each type parameter: its name, constraint and default
    alias         the type that it stands for
    bases         the types that it extends
    calls         the overloads by which a value of this type is called
    constructors  the same, with `new`
    makers        the overloads of a class's own constructor
    value         its type, when it is used as a value
    static        where it is a type too, the members that belong to the value
    same          the symbol that it is another name for
    assigned      the symbol that a module is, by `export =`
    open          true if it may have members that are not listed
    extensible    true if it is there for other packages to add to
    declared      the name of its declaration, if it is exported by another
    private       the names of its private and protected members

A type is a list of a tag and its parts, or None if nothing is known of it. An overload has
`parameters` (types), `required` (a count), `rest`, `result`, `generics`, and if it is
deprecated, `deprecation` and the `symbol` that it belongs to.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Notation = list[Any] | None
    Facts = dict[str, Any]

ANY_MEMBER = ".*"
"""Ends the name of an interface to which an augmentation adds members that it does not list."""


def declared_name(name: str) -> str:
    """`Request`, for `express.Request`, `express~Request` and `express~Request~2`."""
    front, _, last = name.rpartition("~")
    if last.isdigit():
        name = front
    return name.replace("~", ".").rpartition(".")[2]
