"""The shapes of the JSON in an index. Only the type checker needs them, so no hook loads this."""

from typing import Literal, TypedDict

Standing = Literal["everywhere", "library", "dependency", "installed"]
"""Where a source may speak. A `library` must be used by the project, or named by the prompt."""


class Snapshot(TypedDict):
    """The settings that hooks need."""

    threshold: float
    budget: int
    notices: bool
    muted: list[str]
    ttl_hours: float
    offline: bool
    cli_docs: str
    cli_path: str
    dependencies: bool


class KnownCli(TypedDict):
    identity: str
    path: str
    version: str
    schema: str


class Upkeep(TypedDict):
    """What shows, with no more than file times, that a source must be looked at again."""

    due: float | None
    follows_ttl: bool
    watched: dict[str, str]
    folder: str
    folder_stamp: str


class SourceRecord(TypedDict):
    """One source, at one version."""

    name: str
    version: str
    location: str
    project: str
    shelf: str
    """Empty for an installed package, which is read where it is."""
    cli: str
    """For the CLI's own docs: an install's identity, or a `site_key`."""
    standing: Standing
    model: str
    """Which fitted weights apply."""
    names: list[list[str]]
    """The ways in which a prompt may name it, each as terms."""
    packages: list[str]
    """The names by which a project's manifest may ask for it."""
    release: str
    """The version of the package that it describes, if that is known."""
    import_names: list[str]
    language: str
    used_in: str
    """For an installed package, the folder of the project or sub-project that depends on it."""
    cited_as: list[str]
    """A start of its pages' paths, and what a citation says in its place."""
    segments: list[str]
    symbols: str
    pages: int
    symbol_count: int
    error: str
    upkeep: Upkeep


class Scope(TypedDict):
    """The sources of the user, of a project's file, or of a project's dependencies."""

    roster: str
    directory: str
    watched: dict[str, str]
    """The stamps of the files whose change means that its sources may be others."""
    missing: dict[str, str]
    """By name: why a dependency has no docs."""
    notices: dict[str, str]
    """By source: what the user must hear of, since it waits for their approval."""


class Manifest(TypedDict):
    gemdocs: str
    """A hash of the code and data that built the index."""
    written: float
    folder: str
    settings: Snapshot
    settings_stamp: str
    site: str
    clis: list[KnownCli]
    cli_docs: list[SourceRecord]
    lexicon: str
    stamps: dict[str, str]
    """Of the files named here. A roster has those of its own."""
    scopes: dict[str, Scope]
    project_files: list[str]
    """The names of the manifests that make a folder a project."""


class PageRecord(TypedDict):
    number: int
    path: str
    title: str
    citation: str
    category: str
    tags: list[str]
    keywords: list[str]
    passages: int
    digest: str
    fetched: float
    published: str
    is_copy: bool
