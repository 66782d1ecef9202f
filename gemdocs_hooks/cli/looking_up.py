"""Commands that find and show docs."""

from collections.abc import Iterator
from typing import TextIO

import click

from gemdocs_hooks import api
from gemdocs_hooks.api.explaining import Explanation
from gemdocs_hooks.api.pages import Document
from gemdocs_hooks.api.searching import USUAL_LIMIT, Result
from gemdocs_hooks.cli.output import columns, json_option, say_aside, show

source_option = click.option("--source", default="", help="Only this source.")
tag_option = click.option("--tag", default="", help="Only pages with this tag.")
category_option = click.option("--category", default="", help="Only pages in this category.")
# A query may well be about a flag: `gemdocs search --resume`.
TEXT_ARGUMENTS = {"ignore_unknown_options": True}


@click.command(context_settings=TEXT_ARGUMENTS)
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=USUAL_LIMIT,
    show_default=True,
    help="The most passages.",
)
@click.option("--min-score", type=float, default=0.0, help="Leave out passages below this, 0 to 1.")
@source_option
@tag_option
@category_option
@json_option
def search(
    query: tuple[str, ...], limit: int, min_score: float, as_json: bool, **filters: str
) -> None:
    """Find passages by keywords or a question."""
    results = api.search(" ".join(query), limit, min_score=min_score, **filters)
    show(results, as_json, (f"{_heading(r)}\n{r.citation}\n{r.markdown}\n" for r in results))
    if not results:
        say_aside("No passage matches.")


@click.command(short_help="Show a page or a symbol.")
@click.argument("id")
@click.option("--section", metavar="HEADING", help="Only this section, with its subsections.")
@json_option
def get(id: str, section: str | None, as_json: bool) -> None:
    """Show a page, by its id, alias or address; or a symbol, by its name."""
    content = api.get_document_section(id, section) if section else api.get_document_content(id)
    page = content.document
    facts = [f"fetched {page.fetched[:10]}"] if page.fetched else [f"in {page.source}"]
    if section:
        facts.append(f"{content.share_saved:.0%} of the page saved")
    origin = f"{page.id} {page.version}".strip()
    provenance = f"Source: {origin}, {content.citation} ({', '.join(facts)})"
    show(content, as_json, [content.markdown, provenance])


@click.command("list")
@source_option
@tag_option
@category_option
@click.option("--limit", type=click.IntRange(0), help="The most pages.")
@json_option
def list_pages(limit: int | None, as_json: bool, **filters: str) -> None:
    """List pages."""
    _show_pages(api.list_documents(**filters)[:limit], as_json)


@click.command()
@click.argument("id")
@click.option(
    "--limit", type=click.IntRange(0), default=10, show_default=True, help="The most pages."
)
@json_option
def related(id: str, limit: int, as_json: bool) -> None:
    """List the pages nearest in subject to one."""
    _show_pages(api.related(id, limit), as_json)


@click.command(context_settings=TEXT_ARGUMENTS)
@click.argument("prompt", nargs=-1)
@click.option("--write", metavar="FILE", help="Explain a write of this source file instead.")
@click.option(
    "--run", type=click.File(encoding="utf-8", errors="replace"), metavar="FILE",
    help="Explain a failed run whose output is in this file, or - for stdin.",
)  # fmt: skip
@json_option
def why(prompt: tuple[str, ...], write: str | None, run: TextIO | None, as_json: bool) -> None:
    """Explain what the hooks do with a prompt, a write or a run."""
    if sum(map(bool, (prompt, write, run))) != 1:
        raise click.UsageError("Give a PROMPT, or --write, or --run.")
    if write:
        explanation = api.why_write(write)
    elif run:
        explanation = api.why_run(run.read())
    else:
        explanation = api.why(" ".join(prompt))
    show(explanation, as_json, _explanation(explanation))


def _heading(result: Result) -> str:
    if result.headings == [result.id]:  # a symbol
        return f"{result.score:.2f}  {result.id}"
    return f"{result.score:.2f}  {result.id}  {' › '.join(result.headings)}"


def _show_pages(pages: list[Document], as_json: bool) -> None:
    show(pages, as_json, columns([(page.id, page.title, " ".join(page.tags)) for page in pages]))
    if not pages:
        say_aside("No page matches.")


def _explanation(explanation: Explanation) -> Iterator[str]:
    if explanation.terms:
        terms = [f"{term} {weight:g}" for term, weight in explanation.terms.items()]
        yield f"Terms: {', '.join(terms)}"
    for typo, word in explanation.repairs.items():
        yield f"Read {typo!r} as {word!r}"
    yield from explanation.reasons
    for verdict in explanation.verdicts:
        outcome = "fires" if verdict.fires else "silent"
        yield f"\n{verdict.source}: {outcome}, confidence {verdict.confidence:.2f}"
        yield from ("  " + _heading(passage) for passage in verdict.passages)
    added = "stays silent"
    if explanation.context:
        added = f"adds {len(explanation.context):,} characters"
        if not explanation.verdicts:  # no gate was asked, so the context is the explanation
            yield f"\n{explanation.context}"
    yield f"\nVerdict: the hook {added} (threshold {explanation.threshold:g})."
