"""bm25s with a memory-mapped index, Snowball stems, stop words, and headings that count twice."""

import bm25s
from Stemmer import Stemmer

QUIET = {"show_progress": False}
TOKENS = {"stopwords": "en_plus", "stemmer": Stemmer("english"), **QUIET}


def build(folder: str, passages: list[tuple[str, str]]) -> None:
    index = bm25s.BM25()
    texts = [f"{heading}\n{heading}\n{body}" for heading, body in passages]
    index.index(bm25s.tokenize(texts, **TOKENS), **QUIET)
    index.save(folder, corpus=["\n".join(passage) for passage in passages], **QUIET)


def search(folder: str, prompt: str, limit: int) -> list[tuple[float, str]]:
    index = bm25s.BM25.load(folder, mmap=True, load_corpus=True, **QUIET)
    query = bm25s.tokenize(prompt, return_ids=False, **TOKENS)
    (found,), (scores,) = index.retrieve(query, k=limit, **QUIET)
    return [(float(score), row["text"]) for score, row in zip(scores, found, strict=True) if score]
