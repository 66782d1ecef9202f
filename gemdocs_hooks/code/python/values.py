"""What an expression is known to be, and the scopes that give names their values."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.symbols import Symbol, SymbolTable

# How well an object's class is known, from the least to the most.
DECLARED, RETURNED, BUILT = range(1, 4)
COLLECTIONS = (
    *("list", "List", "set", "Set", "frozenset", "Sequence", "Collection", "Iterable", "Iterator"),
    *("Generator", "AsyncIterable", "AsyncIterator", "AsyncGenerator"),
)
"""The standard types whose first argument is the type of each item."""


class Value:
    """Something that is known. What is not known is None."""

    def is_like(self, other: "Value") -> bool:
        return self is other


NOTHING = Value()
"""Python's None. A name that is either it or something else counts as the other."""
VERSION_TEST = Value()
"""The result of a test of a version or a feature."""


class SharedFolder(Value):
    """A namespace package, such as `google.cloud`, which no one dependency owns."""

    def __init__(self, path: str) -> None:
        self.path = path


class OwnClass:
    """What the file's own subclass adds to a library's class."""

    def __init__(self, names: set[str], is_plain: bool) -> None:
        self.names = names
        self.is_plain = is_plain
        """Whether its one base and its own body are all there is to it."""
        self.may_have_heirs = False
        """Whether it is there to be subclassed, so that its objects may have more."""
        self.attributes: dict[str, Value | None] = {}


class Named(Value):
    """A library's module, class or function."""

    def __init__(self, table: "SymbolTable", symbol: "Symbol", spelt: str) -> None:
        self.table = table
        self.symbol = symbol
        self.spelt = spelt
        self.receiver: Instance | None = None
        """The object whose method it is."""
        self.own: OwnClass | None = None
        """Set if it is the file's own subclass of `symbol`."""

    @property
    def named(self) -> "Named":
        return self

    def is_like(self, other: Value) -> bool:
        return isinstance(other, Named) and (self.symbol, self.own) == (other.symbol, other.own)


class Instance(Value):
    """An object of a library's class."""

    def __init__(self, of: Named, certainty: int) -> None:
        self.of = of
        self.certainty = certainty

    @property
    def named(self) -> Named:
        """What its members are looked up in."""
        return self.of

    def is_like(self, other: Value) -> bool:
        return isinstance(other, Instance) and self.of.is_like(other.of)


class OwnObject(Value):
    """`self`, in a class of the file's own."""

    def __init__(self, own: OwnClass, inherited: Instance | None) -> None:
        self.own = own
        self.inherited = inherited


class OwnFunction(Value):
    def __init__(self, result: Value) -> None:
        self.result = result


class Pending(Value):
    """What gives its result once it has been awaited, entered by `with`, or iterated over."""

    def __init__(self, access: str, result: Value) -> None:
        self.access = access
        self.result = result


def pending(steps: str, result: Value) -> Value:
    for step in reversed(steps.split()):
        result = Pending(step, result)
    return result


def result_of(value: Value | None, step: str) -> Value | None:
    return value.result if isinstance(value, Pending) and value.access == step else None


def either(one: Value | None, other: Value | None) -> Value | None:
    if one is NOTHING or other is NOTHING:
        return other if one is NOTHING else one
    if not one or not other or not one.is_like(other):
        return None
    if isinstance(one, Instance) and isinstance(other, Instance):
        return one if one.certainty <= other.certainty else other
    return one


class VariableScope:
    def __init__(self, outer: "VariableScope | None") -> None:
        self.outer = outer
        self.now: dict[str, Value | None] = {}
        """The names at the statement that is being read."""
        self.ever: dict[str, Value | None] = {}
        """What each name is at all times. A function may run at any of them."""

    def bind(self, name: str, value: Value | None) -> None:
        self.now[name] = value
        self.ever[name] = either(self.ever[name], value) if name in self.ever else value

    def get(self, name: str) -> Value | None:
        if name in self.now:
            return self.now[name]
        scope = self.outer
        while scope and name not in scope.ever:
            scope = scope.outer
        return scope.ever[name] if scope else None

    def inner(self) -> "VariableScope":
        """For what runs here and now but keeps its names to itself, as a comprehension does."""
        scope = VariableScope(self.outer)
        scope.now = dict(self.now)
        return scope

    def join(self, other: dict[str, Value | None]) -> None:
        """Takes in the names at the end of another branch."""
        for name, value in other.items():
            self.now[name] = either(self.now[name], value) if name in self.now else value
