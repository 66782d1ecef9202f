"""Word vectors whose sum over a text imitates a sentence model's vector for that text."""

import random
import re
from collections import Counter, defaultdict

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from gemdocs_hooks.build.pages.outline import without_links
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.terms import chunk_terms, terms
from gemdocs_hooks.search.vectors import DIMENSIONS
from training import corpus, data

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
PASSAGES_PER_SOURCE, SENTENCES_PER_SOURCE = 250, 900
COMMON_WORDS = 20_000  # the teacher's vocabulary is in order of frequency
FEWEST_USES, FEWEST_SOURCES = 5, 3
EPOCHS, BATCH, STIFFNESS = 10, 1024, 2e-5


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    teacher = SentenceTransformer(TEACHER)
    teacher.max_seq_length = 96
    corpora = _read_docs()
    cases = data.phrasings() + data.silence() + data.asks()
    prompts = [case.prompt for case in cases if case.prompt.isascii()]
    english = write_word_lists(teacher, prompts)
    spellings = _vocabulary(corpora, [*_used(prompts, FEWEST_USES), *english])
    texts = [text for passages in corpora for text in _sample(passages)] + prompts
    vectors = _distil(
        list(spellings),
        teacher.encode(list(spellings.values()), batch_size=256),
        texts,
        teacher.encode(texts, batch_size=64),
    )
    scaled = np.clip(np.round(vectors * 127 / np.quantile(abs(vectors), 0.9995)), -127, 127)
    (data.MODEL / "vectors.bin").write_bytes((scaled + 128).astype(np.uint8).tobytes())
    (data.MODEL / "vectors.txt").write_text("\n".join(spellings) + "\n")


def write_word_lists(teacher: SentenceTransformer, prompts: list[str]) -> list[str]:
    """Common English, which it gives, and prompts' other words. Hooks get their stems."""
    ranks = teacher.tokenizer.vocab
    english = sorted(w for w in ranks if ranks[w] < COMMON_WORDS and re.fullmatch("[a-z]+", w))
    typed = sorted(set(_used(prompts, 1)) - set(english))
    (data.MODEL / "english.txt").write_text("\n".join(english) + "\n")
    (data.MODEL / "typed.txt").write_text("\n".join(filter(str.isalpha, typed)) + "\n")
    return english


def _read_docs() -> list[list[str]]:
    """Each source's passages."""
    corpora = {}
    for index in (corpus.guides_index(), *map(corpus.stack_index, data.STACKS)):
        for record in index.records():
            name = record["name"]
            is_real = name not in data.SMALL and not name.endswith(corpus.FEW_PAGES_SUFFIX)
            if is_real and name not in corpora and record["segments"]:
                corpora[name] = _passages(index.open(record))
    return list(corpora.values())


def _passages(source: Segments) -> list[str]:
    texts = []
    for passage in map(source.passage, source.all_passage_ids()):
        heading = " ".join(passage["trail"][-2:])
        subject = " ".join(heading.split(".")[-2:]) if passage["file"] else heading
        texts.append(f"{subject}. {without_links(passage['text'])}")
    return texts


def _sample(passages: list[str]) -> list[str]:
    split = (s for passage in passages for s in re.split(r"(?<=\.) |\n", passage))
    sentences = sorted({s for s in split if 30 < len(s) < 160 and s[0].isupper()})
    whole = random.sample(passages, min(len(passages), PASSAGES_PER_SOURCE))
    some = random.sample(sentences, min(len(sentences), SENTENCES_PER_SOURCE))
    return [passage[:350] for passage in whole] + some


def _used(prompts: list[str], fewest_uses: int) -> list[str]:
    counts = Counter(re.findall("[a-z][a-z0-9]*", " ".join(prompts).lower()))
    return [word for word, count in counts.items() if count >= fewest_uses]


def _vocabulary(corpora: list[list[str]], always: list[str]) -> dict[str, str]:
    """The terms that several sources use, each with its usual spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    users = Counter[str]()
    for passages in [*corpora, *[always] * FEWEST_SOURCES]:
        words = Counter(map(str.lower, re.findall("[a-zA-Z][a-z0-9]*", " ".join(passages))))
        stems = {word: chunk_terms(word)[0] for word in sorted(words)}
        users.update(set(stems.values()))
        for word, term in stems.items():
            spellings[term][word] += words[word]
    shared = [term for term in sorted(users) if users[term] >= FEWEST_SOURCES]
    return {term: spellings[term].most_common(1)[0][0] for term in shared}


def _bags(vocabulary: list[str], texts: list[str]) -> list[list[int]]:
    numbers = {term: number for number, term in enumerate(vocabulary)}
    return [sorted({numbers[t] for t in terms(text) if t in numbers}) or [0] for text in texts]


def _distil(
    vocabulary: list[str], of_words: np.ndarray, texts: list[str], of_texts: np.ndarray
) -> np.ndarray:
    _, strengths, axes = np.linalg.svd(of_texts[::3] - of_texts.mean(0), full_matrices=False)
    projection = axes[:DIMENSIONS].T / strengths[:DIMENSIONS] ** 0.3

    def project(vectors: np.ndarray) -> torch.Tensor:
        return torch.nn.functional.normalize(torch.tensor((vectors - vectors.mean(0)) @ projection))

    bags = _bags(vocabulary, texts)
    frequency = np.bincount([number for bag in bags for number in bag], minlength=len(vocabulary))
    weight = np.minimum(np.log(len(bags) / (frequency + 20)) / 6, 1.2).astype(np.float32)
    start, targets = project(of_words) * torch.tensor(weight)[:, None], project(of_texts)
    # The shared rotation carries what is learnt over to words that the texts never use.
    rotation = torch.eye(DIMENSIONS, requires_grad=True)
    offsets = torch.zeros_like(start, requires_grad=True)
    optimiser = torch.optim.Adam([{"params": [offsets], "lr": 4e-3}, {"params": [rotation]}])
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(bags)).split(BATCH):
            words = torch.tensor([number for at in batch for number in bags[at]])
            starts = torch.tensor([0] + [len(bags[at]) for at in batch[:-1]]).cumsum(0)
            sums = torch.nn.functional.embedding_bag(
                words, start @ rotation + offsets, starts, mode="sum"
            )
            error = 1 - torch.cosine_similarity(sums, targets[batch]).mean()
            optimiser.zero_grad()
            (error + STIFFNESS * offsets.square().sum()).backward()
            optimiser.step()
    return (start @ rotation + offsets).detach().numpy()


if __name__ == "__main__":
    main()
