"""Word vectors whose sum over a text imitates a sentence model's vector for that text."""

import random
import re
from collections import Counter, defaultdict

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from gemdocs_hooks.build.pages.outline import outline, without_links
from gemdocs_hooks.build.pages.passages import cut
from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.search.terms import chunk_terms, terms
from gemdocs_hooks.search.vectors import DIMENSIONS
from training import data

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
PASSAGES_PER_SOURCE, SENTENCES_PER_SOURCE = 800, 2500
COMMON_WORDS = 20_000  # the teacher's vocabulary is in order of frequency
FEWEST_USES = 5
EPOCHS, BATCH, STIFFNESS = 10, 1024, 2e-5


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    teacher = SentenceTransformer(TEACHER)
    teacher.max_seq_length = 112
    corpora, texts = _read_docs()
    prompts = [
        case.prompt
        for case in data.phrasings() + data.silence() + data.asks()
        if case.prompt.isascii()
    ]
    common = [
        w for w, rank in teacher.tokenizer.vocab.items() if rank < COMMON_WORDS and w.isalpha()
    ]
    spellings = _vocabulary([*corpora, *[_repeated(prompts), common] * 2])
    texts += prompts
    vectors = _distil(
        list(spellings),
        teacher.encode(list(spellings.values()), batch_size=256),
        texts,
        teacher.encode(texts, batch_size=64),
    )
    scaled = np.clip(np.round(vectors * 127 / np.quantile(abs(vectors), 0.9995)), -127, 127)
    (data.MODEL / "vectors.bin").write_bytes((scaled + 128).astype(np.uint8).tobytes())
    (data.MODEL / "vectors.txt").write_text("\n".join(spellings) + "\n")


def _read_docs() -> tuple[list[list[str]], list[str]]:
    """Each source's passages, and a sample of passages and sentences to learn from."""
    corpora, sample = [], []
    for held in data.fetch_docs().held:
        if held.planned.name not in (CLI_SOURCE, *data.PACKAGES):
            continue
        pages = [
            outline(held.shelf.file(page).read_text("utf-8"), page.path)
            for page in held.shelf.pages.values()
        ]
        passages = [
            f"{' '.join(page.sections[p.section].trail[-2:])}. {without_links(p.text)}"
            for page in pages
            for p in cut(page)
        ]
        split = (s for passage in passages for s in re.split(r"(?<=\.) |\n", passage))
        sentences = sorted({s for s in split if 40 < len(s) < 160 and s[0].isupper()})
        sample += [
            p[:450] for p in random.sample(passages, min(len(passages), PASSAGES_PER_SOURCE))
        ]
        sample += random.sample(sentences, min(len(sentences), SENTENCES_PER_SOURCE))
        corpora.append(passages)
    return corpora, sample


def _repeated(prompts: list[str]) -> list[str]:
    """The words of the prompts, less those so rare that they may be typos."""
    counts = Counter(re.findall("[a-z][a-z0-9]*", " ".join(prompts).lower()))
    return [word for word, count in counts.items() if count >= FEWEST_USES]


def _vocabulary(corpora: list[list[str]]) -> dict[str, str]:
    """The terms that two corpora use, each with its usual spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    users = Counter[str]()
    for corpus in corpora:
        words = Counter(map(str.lower, re.findall("[a-zA-Z][a-z0-9]*", " ".join(corpus))))
        stems = {word: chunk_terms(word)[0] for word in sorted(words)}
        users.update(set(stems.values()))
        for word, term in stems.items():
            spellings[term][word] += words[word]
    return {t: spellings[t].most_common(1)[0][0] for t in sorted(users) if users[t] > 1}


def _distil(
    vocabulary: list[str], of_words: np.ndarray, texts: list[str], of_texts: np.ndarray
) -> np.ndarray:
    _, strengths, axes = np.linalg.svd(of_texts[::3] - of_texts.mean(0), full_matrices=False)
    projection = axes[:DIMENSIONS].T / strengths[:DIMENSIONS] ** 0.3

    def project(vectors: np.ndarray) -> torch.Tensor:
        return torch.nn.functional.normalize(torch.tensor((vectors - vectors.mean(0)) @ projection))

    numbers = {term: number for number, term in enumerate(vocabulary)}
    bags = [sorted({numbers[t] for t in terms(text) if t in numbers}) or [0] for text in texts]
    frequency = np.bincount([number for bag in bags for number in bag], minlength=len(numbers))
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
