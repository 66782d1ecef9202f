"""What a trigger hands to `retrieve`: the words to look up, and the evidence around them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.search.rank import Hit


class Need:
    def __init__(self, text: str, *, is_certain: bool = False) -> None:
        self.text = text
        self.is_certain = is_certain
        """The event itself shows that docs are wanted, so no gate is asked."""
        self.sources: list[str] = []
        """If any are given, no other source is searched."""
        self.attached: list[str] = []
        """The sources that a file attached to this prompt imports."""
        self.in_play: list[str] = []
        """Those that files of this conversation import, or where a run failed. Latest first."""
        self.names: list[str] = []
        """Settings, flags or symbols whose definitions are wanted."""
        self.pages: list[str] = []
        """Where those definitions are."""
        self.only_those_pages = False
        self.passages: list[Hit] = []
        """What the trigger has found for itself. They come first, as far as there is room."""
        self.is_for_named_libraries = False
        """A library of the project that the text names surely has docs to add, and no other has."""
        self.topic: list[str] = []
        """The source of the last answer and a few of its terms, for a follow-up to lean on."""
        self.most_characters = 0
        """Less than the user's budget, if it is not 0."""
        self.remarks: dict[str, str] = {}
        """What the trigger has found out for itself, by a key that keeps it from repeating."""
