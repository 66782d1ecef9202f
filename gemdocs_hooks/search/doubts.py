"""What is taken from a gate's logit, for the things that training's prompts show too seldom."""

from math import log

MOST_FOR_CROWDING = 2.5
CLEAR_DEFINITION, PER_DEFINITION = 0.5, 2.0
UNUSED, UNUSED_AND_UNNAMED, UNUSED_AND_UNASKED = 2.0, 3.0, 6.0


def of_crowding(peers: int, defining_chance: float) -> float:
    """Words alone share their odds with a source's peers. A name that it defines is its own."""
    return min(log(peers), MOST_FOR_CROWDING) * (1 - defining_chance)


def against_a_definition(signals: dict[str, float]) -> float:
    """Less than none, for a question whose best passages document a symbol that it names."""
    is_clear = signals["is_symbol"] and signals["defining_chance"] > CLEAR_DEFINITION
    return -PER_DEFINITION * signals["defining_chance"] * is_clear * signals["is_question"]


def of_unused_library(signals: dict[str, float], has_its_name: bool) -> float:
    """Its docs define many names that other code has too, such as `DATABASE_URL`."""
    if has_its_name:
        return UNUSED
    is_asked_about = signals["puts_a_question"] or signals["has_error"]
    return UNUSED_AND_UNNAMED if is_asked_about else UNUSED_AND_UNASKED
