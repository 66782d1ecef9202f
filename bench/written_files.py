"""Source files of 300 lines such as an agent writes: a head, then one part for each resource."""

from string import Template

RESOURCES = ("order", "invoice", "customer", "product", "shipment")

_PYTHON_HEAD = '''\
"""The shop's HTTP API."""

from datetime import datetime
from typing import Annotated

import httpx
import numpy as np
from fastapi import APIRouter, Depends, HTTPException, Query, status
from pydantic import BaseModel, ConfigDict, Field, field_validator
from sqlalchemy import DateTime, String, create_engine, func, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

engine = create_engine("sqlite:///shop.db", echo=False, pool_pre_ping=True)
router = APIRouter(prefix="/shop", tags=["shop"])
audit = httpx.Client(base_url="http://localhost:9000", timeout=httpx.Timeout(5.0, connect=2.0))


class Base(DeclarativeBase):
    pass


def open_session():
    """One for each request."""
    with Session(engine, expire_on_commit=False) as session:
        yield session
'''
_PYTHON_PART = '''

class ${Name}(Base):
    __tablename__ = "${name}s"

    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str] = mapped_column(String(120), index=True, nullable=False)
    amount: Mapped[float] = mapped_column(default=0.0)
    created: Mapped[datetime] = mapped_column(DateTime(timezone=True), server_default=func.now())


class New${Name}(BaseModel):
    model_config = ConfigDict(from_attributes=True, extra="forbid")

    title: str = Field(min_length=1, max_length=120)
    amount: float = Field(default=0.0, ge=0)

    @field_validator("title", mode="before")
    @classmethod
    def without_padding(cls, title: str) -> str:
        return title.strip()


@router.get("/${name}s", response_model=list[New${Name}])
def list_${name}s(
    session: Annotated[Session, Depends(open_session)],
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
):
    newest = select(${Name}).order_by(${Name}.created.desc()).limit(limit)
    return session.scalars(newest).all()


@router.post("/${name}s", status_code=status.HTTP_201_CREATED)
def add_${name}(body: New${Name}, session: Annotated[Session, Depends(open_session)]):
    ${name} = ${Name}(**body.model_dump(exclude_unset=True))
    session.add(${name})
    session.commit()
    try:
        response = audit.post("/events", json={"${name}": ${name}.id})
        response.raise_for_status()
    except httpx.HTTPStatusError as error:
        raise HTTPException(status_code=502, detail=str(error)) from error
    return {"id": ${name}.id}


@router.get("/${name}s/summary")
def summarise_${name}s(session: Annotated[Session, Depends(open_session)]):
    """The usual amount, and the amount that few exceed."""
    amounts = np.array(session.scalars(select(${Name}.amount)).all(), dtype=np.float64)
    if not amounts.size:
        raise HTTPException(status.HTTP_404_NOT_FOUND, "There are no ${name}s.")
    return {
        "mean": round(float(np.mean(amounts)), 2),
        "high": float(np.percentile(amounts, 95, method="nearest")),
    }
'''

_TSX_HEAD = """\
import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { formatDistanceToNow, parseISO } from "date-fns";
import { useCallback, useMemo, useState, type ReactNode } from "react";
import { z } from "zod";

async function request(path: string, body?: unknown): Promise<unknown> {
  const method = body ? "POST" : "GET";
  const response = await fetch(`/shop/${path}`, { method, body: JSON.stringify(body) });
  if (!response.ok) {
    throw new Error(`${method} ${path} failed with ${response.status}`);
  }
  return response.json();
}

function Panel({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="panel">
      <header>
        <h2>{title}</h2>
      </header>
      {children}
    </section>
  );
}

"""
_TSX_PART = """\
const ${name}Schema = z.object({
  id: z.number().int().positive(),
  title: z.string().trim().min(1).max(120),
  state: z.enum(["draft", "open", "closed"]).default("draft"),
  created: z.iso.datetime({ offset: true }),
});
type ${Name} = z.infer<typeof ${name}Schema>;

export function ${Name}List({ onPick }: { onPick: (${name}: ${Name}) => void }) {
  const client = useQueryClient();
  const [title, setTitle] = useState("");
  const ${name}s = useQuery({
    queryKey: ["${name}s"],
    queryFn: async () => z.array(${name}Schema).parse(await request("${name}s")),
    placeholderData: keepPreviousData,
    gcTime: 60_000,
  });
  const adding = useMutation({
    mutationFn: (body: { title: string }) => request("${name}s", body),
    onSuccess: () => client.invalidateQueries({ queryKey: ["${name}s"] }),
  });
  const shown = useMemo(
    () => (${name}s.data ?? []).filter((${name}) => ${name}.state !== "closed"),
    [${name}s.data],
  );
  const add = useCallback(() => {
    const checked = ${name}Schema.pick({ title: true }).safeParse({ title });
    if (checked.success) {
      adding.mutate(checked.data);
      setTitle("");
    }
  }, [adding, title]);

  if (${name}s.isError) {
    return <p role="alert">{${name}s.error.message}</p>;
  }

  return (
    <Panel title="${Name}s">
      <ul aria-busy={${name}s.isFetching}>
        {shown.map((${name}) => (
          <li key={${name}.id} onClick={() => onPick(${name})}>
            <strong>{${name}.title}</strong>
            {formatDistanceToNow(parseISO(${name}.created), { addSuffix: true })}
          </li>
        ))}
      </ul>
      <input value={title} onChange={(event) => setTitle(event.target.value)} />
      <button type="button" disabled={adding.isPending} onClick={add}>
        Add
      </button>
    </Panel>
  );
}

"""


def _whole(head: str, part: str) -> str:
    parts = [Template(part).substitute(name=name, Name=name.title()) for name in RESOURCES]
    return head + "".join(parts)


PYTHON = _whole(_PYTHON_HEAD, _PYTHON_PART)
TSX = _whole(_TSX_HEAD, _TSX_PART)
# Each has one name from an earlier version. The check must search for the option's successor.
STALE_PYTHON = PYTHON.replace("np.float64", "np.float_", 1)
STALE_TSX = TSX.replace("gcTime", "cacheTime", 1)
# These names are like none that the library has, so the remark lists its best known ones.
LOST_PYTHON = PYTHON.replace("session.commit()", "session.save()", 1)
LOST_TSX = TSX.replace(".trim().min(1)", ".ip().min(1)", 1)
LOST_FUNCTION = TSX.replace("parseISO", "readStamp")
