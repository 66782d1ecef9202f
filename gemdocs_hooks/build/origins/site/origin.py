"""A site, or its llms.txt, llms-full.txt or sitemap. Planning one loads no library for the web."""

from dataclasses import replace

from gemdocs_hooks.build.origins import location as spelling
from gemdocs_hooks.build.origins.base import Planned, Survey, Visit


def plan(planned: Planned) -> Planned:
    location = planned.source.location
    return replace(planned, addresses={location: spelling.host_of(location)})


def as_recorded(location: str, project: str) -> str:
    return spelling.without_secrets(location, project)


def survey(visit: Visit) -> Survey:
    from gemdocs_hooks.build.origins.site import surveying

    return surveying.survey(visit)
