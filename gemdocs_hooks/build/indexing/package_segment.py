"""Writes an installed package's segment, of its guides and symbols, and its table of symbols."""

import os
import time
from itertools import chain
from posixpath import splitext

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.ecosystems.kinds import ecosystem_named
from gemdocs_hooks.build.formats.base import Original, SymbolRequest
from gemdocs_hooks.build.formats.kinds import code_format, page_format
from gemdocs_hooks.build.indexing.analysis import Analyst
from gemdocs_hooks.build.indexing.indexer import Indexer
from gemdocs_hooks.build.indexing.jobs import Job
from gemdocs_hooks.build.indexing.packages import Indexed, Neighbours, key_of
from gemdocs_hooks.build.indexing.segment import segment_entries
from gemdocs_hooks.build.indexing.share import Share, next_free_id
from gemdocs_hooks.build.indexing.short_names import short_names
from gemdocs_hooks.build.indexing.symbol_passages import SymbolAnalyst, disarm
from gemdocs_hooks.build.indexing.table_writer import write_table
from gemdocs_hooks.build.indexing.weighing import SATURATION
from gemdocs_hooks.build.store.shelf import Page, digest_of
from gemdocs_hooks.core import keys
from gemdocs_hooks.core.symbols import table_entries


class PackageWriter:
    def __init__(self, indexer: Indexer) -> None:
        self._indexer = indexer
        self._analyst = Analyst(indexer.lexicon_file, SATURATION)

    def write(self, package: Package) -> Indexed:
        done = Indexed(is_new=True)

        def skip(file: str, cause: str) -> None:
            done.skipped.append(f"{file}: {cause}")

        neighbours = Neighbours(package)
        request = SymbolRequest(package, neighbours, skip)
        symbols = list(code_format(package.language).read_symbols(request))
        for symbol in symbols:
            disarm(symbol)
        share = self._analyst.poster.share = Share()
        guides = _guides(request)
        first_id = self._add_guides(guides)
        analyst = SymbolAnalyst(self._analyst.poster, package.language, package.import_names)
        end = analyst.add(symbols, guides.values(), first_id)

        done.pages = len(guides)
        done.symbols = sum(symbol.is_public for symbol in symbols)
        docs = [symbol.doc for symbol in symbols]
        done.short_names = short_names(package, docs, guides.values(), self._analyst.words.lexicon)
        asked = digest_of(ascii(neighbours.answers).encode())[:8]
        done.stem = f"{key_of(package, self._indexer.lexicon)}-{asked}"
        path = os.path.join(self._indexer.folder, done.stem)
        write_table(f"{path}.symbols", [table_entries(package.name, package.version, symbols)])
        built_from = {
            "asked": neighbours.answers,
            "pages": done.pages,
            "symbols": done.symbols,
            "short_names": done.short_names,
        }
        summary = {"phrasings": False, "first": 0, "replaced": [], "symbol_ids": [first_id, end]}
        entries = segment_entries([share], self._analyst.words, summary, {})
        last = [(keys.BUILT_FROM, json_bytes.dumps(built_from))]
        write_table(f"{path}.segment", chain(entries, [last]))
        return done

    def _add_guides(self, guides: dict[str, str]) -> int:
        """Gives the next free id."""
        first_id = 0
        paths = {splitext(name)[0] for name in guides}
        for name, markdown in guides.items():
            digest = digest_of(markdown.encode(errors="replace"))
            path = splitext(name)[0]
            page = Page(path, name, digest=digest, fetched=time.time(), aliases=_tails(path, paths))
            self._analyst.add_page(Job(page, name, number=first_id), markdown)
            first_id = next_free_id(first_id, len(markdown))
        return first_id

    def close(self) -> None:
        self._analyst.close()


def _guides(request: SymbolRequest) -> dict[str, str]:
    """The package's README, changelog and shipped docs as Markdown, by file name."""
    guides = {}
    for name, data in ecosystem_named(request.package.ecosystem).pages(request.package).items():
        try:
            guides[name] = page_format(splitext(name)[1]).convert(Original(data, name)).markdown
        except (ValueError, KeyError) as error:
            request.skip(name, str(error))
    return guides


def _tails(path: str, taken: set[str]) -> tuple[str, ...]:
    """An added source's ids start at the docs folder, and its mutes must cover this copy too."""
    parts = path.split("/")
    tails = ["/".join(parts[start:]) for start in range(1, len(parts))]
    return tuple(tail for tail in tails if tail not in taken)
