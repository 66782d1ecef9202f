"""The user's settings and a project's sources, as validated records."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

SETTINGS_FORMAT = 1
SOURCE_NAME_PATTERN = r"^\w[\w.-]{0,63}$"
SourceName = Annotated[str, StringConstraints(pattern=SOURCE_NAME_PATTERN, to_lower=True)]


class Record(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


class Source(Record):
    location: str = Field(min_length=1, description="A URL, a folder, `npm:...` or `git+...`.")
    include: list[str] = Field(default=[], description="Keep only pages whose path matches a glob.")
    exclude: list[str] = Field(default=[], description="Drop pages whose path matches a glob.")
    ttl_hours: float | None = Field(
        default=None, ge=0, description="This source's own time-to-live."
    )
    phrasings: str | None = Field(
        default=None, description="A file of ways to ask for its passages."
    )


class Labels(Record):
    tags: list[str] = Field(default=[], description="Added to the page's derived tags.")
    keywords: list[str] = Field(default=[], description="Words by which a search finds the page.")
    aliases: list[str] = Field(default=[], description="Other ids for the page.")


class ProjectFile(Record):
    format: int = Field(default=SETTINGS_FORMAT, description="The version of this file's format.")
    sources: dict[SourceName, Source] = Field(default={}, description="Sources, by name.")


class Settings(ProjectFile):
    threshold: float = Field(
        default=0.5,
        ge=0,
        description="How sure the gate must be, from 0 to 1. At 0 any prompt with a match fires.",
    )
    budget: int = Field(
        default=4000, ge=0, description="The most characters added to a prompt or call."
    )
    notices: bool = Field(default=True, description="Show one line that names what was added.")
    muted: list[str] = Field(default=[], description="Sources and pages that the hooks never add.")
    ttl_hours: float = Field(default=24.0, ge=0, description="How long a fetched page stays fresh.")
    offline: bool = Field(default=False, description="Never use the network.")
    cli_docs: Literal["installed", "site"] = Field(
        default="installed",
        description="Take Gemini CLI's docs from the `installed` CLI or the `site`.",
    )
    cli_docs_url: str = Field(
        default="https://geminicli.com/llms.txt",
        description="Where the site lists Gemini CLI's docs.",
    )
    cli_path: str = Field(
        default="", description="The `gemini` to index, if not the one that is running."
    )
    pages: dict[str, Labels] = Field(default={}, description="Your own labels, by page id.")


# The others are records that commands write, not switches.
OVERRIDABLE = [name for name in Settings.model_fields if name not in ("format", "sources", "pages")]
