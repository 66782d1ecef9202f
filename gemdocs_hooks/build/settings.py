"""The user's settings and a project's sources, as validated records."""

from pydantic import BaseModel, ConfigDict, Field


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Source(Record):
    location: str = Field(min_length=1, description="A URL, a folder, `npm:...` or `git+...`.")
    include: list[str] = Field([], description="Keep only pages whose path matches a glob.")
    exclude: list[str] = Field([], description="Drop pages whose path matches a glob.")
    ttl_hours: float | None = Field(None, ge=0, description="This source's own time-to-live.")
    phrasings: str | None = Field(None, description="A file of ways to ask for its passages.")
