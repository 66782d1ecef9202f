"""A stored forest gives what its trees give."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.search.forest import encode_forest, evaluate_forest

INPUTS = 4
numbers = st.floats(-8, 8, width=32)
trees = st.recursive(
    numbers, lambda below: st.tuples(st.integers(0, INPUTS - 1), numbers, below, below)
)


def leaf_of(tree, values):
    while not isinstance(tree, float):
        tested, threshold, at_most, above = tree
        tree = at_most if values[tested] <= threshold else above
    return tree


@given(st.lists(trees, max_size=5), st.lists(numbers, min_size=INPUTS, max_size=INPUTS))
def test_the_result_is_the_sum_of_one_leaf_of_each_tree(forest, values):
    expected = sum(leaf_of(tree, values) for tree in forest)
    assert evaluate_forest(encode_forest(forest), values) == pytest.approx(expected)


@pytest.mark.parametrize(("value", "expected"), [(False, 11), (0.5, 11), (True, 12)])
def test_a_value_at_the_threshold_takes_the_first_branch(value, expected):
    assert evaluate_forest(encode_forest([10, [0, 0.5, 1, 2]]), [value]) == expected
