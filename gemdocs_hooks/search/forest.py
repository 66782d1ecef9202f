"""A sum of small decision trees, stored so that a hook walks them without parsing any.

In `models.json` a leaf is a number, and a split is `[input, threshold, at most, above]`. When
stored, the nodes follow each other, and a split's first branch comes right after it.
"""

LEAF = 255
_NODE_SIZE = 7
"""A number of four bytes, a place of two, and an input's number of one."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    Tree: TypeAlias = "float | tuple[int, float, Tree, Tree]"


def evaluate_forest(stored: bytes, values: list[float]) -> float:
    """A split's place is that of its second branch, and a leaf's that of the next tree."""
    count = len(stored) // _NODE_SIZE
    numbers = memoryview(stored)[: 4 * count].cast("f")
    places = memoryview(stored)[4 * count : 6 * count].cast("H")
    inputs = stored[6 * count :]
    total = 0.0
    at = 0
    while at < count:
        while (tested := inputs[at]) != LEAF:
            at = at + 1 if values[tested] <= numbers[at] else places[at]
        total += numbers[at]
        at = places[at]
    return total


def encode_forest(trees: "list[Tree]") -> bytes:
    from array import array

    numbers, places, inputs = array("f"), array("H"), bytearray()

    def add(node: "Tree") -> None:
        at = len(inputs)
        places.append(0)
        if isinstance(node, int | float):
            inputs.append(LEAF)
            numbers.append(node)
            return
        tested, threshold, at_most, above = node
        inputs.append(tested)
        numbers.append(threshold)
        add(at_most)
        places[at] = len(inputs)
        add(above)

    for tree in trees:
        root = len(inputs)
        add(tree)
        for at in range(root, len(inputs)):
            if inputs[at] == LEAF:
                places[at] = len(inputs)
    return numbers.tobytes() + places.tobytes() + inputs
