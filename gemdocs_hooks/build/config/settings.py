"""The user's settings and a project's sources, as validated records."""

from typing import Annotated, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

SETTINGS_FORMAT = 1
SOURCE_NAME_PATTERN = r"^\w[\w.-]{0,63}$"


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _with_lower_case_source(id: str) -> str:
    source, slash, path = id.partition("/")
    return source.lower() + slash + path


Item = TypeVar("Item")
OneOrMore = Annotated[list[Item], BeforeValidator(_listed)]
SourceName = Annotated[str, StringConstraints(pattern=SOURCE_NAME_PATTERN, to_lower=True)]
PageId = Annotated[str, AfterValidator(_with_lower_case_source)]


class SettingsRecord(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, fields: object) -> object:
        if not isinstance(fields, dict | None):
            return fields
        return {key: value for key, value in (fields or {}).items() if value is not None}


class Source(SettingsRecord):
    location: str = Field(
        min_length=1, description="A URL, a folder, `npm:...`, `pypi:...` or `git+...`."
    )
    include: OneOrMore[str] = Field(
        default=[], description="Keep only pages whose path matches a glob."
    )
    exclude: OneOrMore[str] = Field(default=[], description="Drop pages whose path matches a glob.")
    ttl_hours: float | None = Field(
        default=None, ge=0, description="This source's own time-to-live."
    )
    phrasings: str | None = Field(
        default=None, description="A file of ways to ask for its passages."
    )


class Labels(SettingsRecord):
    tags: OneOrMore[str] = Field(default=[], description="Added to the page's derived tags.")
    keywords: OneOrMore[str] = Field(
        default=[], description="Words by which a search finds the page."
    )
    aliases: OneOrMore[str] = Field(default=[], description="Other ids for the page.")


class ProjectFile(SettingsRecord):
    format: int = Field(default=SETTINGS_FORMAT, description="The version of this file's format.")
    sources: dict[SourceName, Source] = Field(default={}, description="Sources, by name.")

    @field_validator("sources", mode="before")
    @classmethod
    def _names_differ(cls, sources: object) -> object:
        if isinstance(sources, dict) and len({str(n).lower() for n in sources}) < len(sources):
            raise ValueError("two names differ only in letter case")
        return sources


class Settings(ProjectFile):
    threshold: float = Field(
        default=0.5,
        ge=0,
        description="How sure gemdocs must be to add docs, from 0 to 1. At 0 any match will do.",
    )
    budget: int = Field(
        default=4000, ge=0, description="The most characters added to a prompt or call."
    )
    notices: bool = Field(default=True, description="Show one line that names what was added.")
    muted: OneOrMore[PageId] = Field(
        default=[], description="Sources and pages that the hooks never add."
    )
    dependencies: bool = Field(
        default=True, description="Read the docs of a trusted project's installed dependencies."
    )
    ttl_hours: float = Field(default=24.0, ge=0, description="How long a fetched page stays fresh.")
    offline: bool = Field(default=False, description="Never use the network.")
    cli_docs: Literal["installed", "site"] = Field(
        default="installed",
        description="Take Gemini CLI's docs from the `installed` CLI or the `site`.",
    )
    cli_docs_url: str = Field(
        default="https://geminicli.com/llms.txt",
        pattern=r"^(?i:https?)://[^/\s]",
        description="Where the site lists Gemini CLI's docs.",
    )
    cli_path: str = Field(
        default="", description="The `gemini` to index, if not the one that is running."
    )
    pages: dict[PageId, Labels] = Field(default={}, description="Your own labels, by page id.")


# The others are records that commands write, not switches.
OVERRIDABLE = [name for name in Settings.model_fields if name not in ("format", "sources", "pages")]
