"""Lists the terms that are nearest in meaning to each, since a hook has no time to find them."""

import numpy as np

from training import data
from training.words import read_meanings

MOST_NEIGHBOURS, LEAST_LIKENESS = 10, 0.42


def main() -> None:
    meanings = read_meanings()
    terms = list(meanings)
    vectors = np.array(list(meanings.values()))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    lines = []
    for term, vector in zip(terms, vectors, strict=True):
        likeness = (vectors @ vector).round(6)
        alike = np.flatnonzero(likeness >= LEAST_LIKENESS)
        nearest = [terms[at] for at in sorted(alike, key=lambda at: -likeness[at])]
        if others := [other for other in nearest if other != term][:MOST_NEIGHBOURS]:
            lines.append(f"{term}\t{' '.join(others)}\n")
    (data.MODEL / "neighbours.tsv").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
