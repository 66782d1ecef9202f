"""SQLite FTS5 with Porter stems, stop words, and headings that count twice."""

import re
import sqlite3


def build(folder: str, passages: list[tuple[str, str]]) -> None:
    from bm25s.stopwords import STOPWORDS_EN_PLUS

    with sqlite3.connect(f"{folder}/passages.db") as db:
        db.execute("create virtual table passages using fts5(heading, body, tokenize=porter)")
        db.executemany("insert into passages values (?, ?)", passages)
        db.execute("insert into passages(passages) values ('optimize')")
        db.execute("create table stop as select ? as words", [" ".join(STOPWORDS_EN_PLUS)])
    db.close()


def search(folder: str, prompt: str, limit: int) -> list[tuple[float, str]]:
    db = sqlite3.connect(f"file:{folder}/passages.db?immutable=1", uri=True)
    stop_words = db.execute("select words from stop").fetchone()[0].split()
    words = set(re.findall(r"[^\W_]+", prompt.lower())).difference(stop_words)
    found = db.execute(
        "select -rank, heading || char(10) || body from passages "
        "where passages match ? and rank match 'bm25(2, 1)' order by rank limit ?",
        [" OR ".join(f'"{word}"' for word in sorted(words)) or '""', limit],
    ).fetchall()
    db.close()
    return found
