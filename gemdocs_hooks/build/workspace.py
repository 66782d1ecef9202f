"""What counts in one folder: the settings, the CLI, and the sources. Reading it changes nothing."""

import os
from pathlib import Path
from typing import NamedTuple

from gemdocs_hooks.build.config import settings_file
from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.host import installs
from gemdocs_hooks.build.host.cli_docs import plan_cli_docs, plan_site
from gemdocs_hooks.build.plan import Planned, plan_source, shelves_in
from gemdocs_hooks.core import manifest, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import stamp

SPARE_CLI_SHELVES = 3


class Ignored(NamedTuple):
    """Something that the user set up and that has no effect."""

    subject: str
    cause: str
    remedy: str


class Workspace:
    def __init__(self, cwd: str, running_cli: str = "", *, ask_again: bool = False) -> None:
        self.project = manifest.trusted_project(cwd)
        # Taken before the files are read, so that an edit made meanwhile is noticed next time.
        self.settings_stamp = stamp(paths.settings_file())
        self.project_stamp = stamp(os.path.join(self.project, paths.PROJECT_FILE))
        self.saved_settings = settings_file.user_settings()
        self.settings = settings_file.with_overrides(self.saved_settings)
        chosen = self.settings.cli_path
        is_chosen = os.path.exists(os.path.expanduser(chosen))
        self.cli = installs.current_cli(chosen if is_chosen else running_cli, ask_again)
        self.ignored: list[Ignored] = []
        self.errors: list[str] = []
        self.plans: list[Planned] = []
        self._understood: set[str] = set()  # the owners whose sources were all planned

        if chosen and not is_chosen:
            cause = f"The setting `cli_path` is ignored: {chosen} does not exist."
            self.ignored.append(Ignored("settings", cause, "Correct it, or set it to nothing."))
        if manifest.CLI_SOURCE not in self.settings.sources:
            self.plans.append(plan_cli_docs(self.settings, self.cli))
        self._plan(self.settings.sources, "")
        if self.project:
            try:
                self._plan(settings_file.project_sources(self.project), self.project)
            except GemdocsError as error:  # a teammate's slip must not cost the user their own docs
                self.errors.append(str(error))
        elif root := paths.project_root(cwd):
            cause = f"The sources of {root} are ignored: Gemini CLI does not trust it."
            self.ignored.append(Ignored("project", cause, "Trust it with /permissions."))

    @property
    def notes(self) -> list[str]:
        return [ignored.cause for ignored in self.ignored]

    def _plan(self, sources: dict[str, Source], project: str) -> None:
        self._understood.add(project)
        for name, source in sources.items():
            try:
                self.plans.append(plan_source(name, source, project))
            except GemdocsError as error:
                self.errors.append(f"{settings_file.path_of(project)}: `sources.{name}`: {error}")
                self._understood.discard(project)

    def orphan_shelves(self) -> list[Path]:
        """Stored pages of sources that the settings, or this project's file, no longer name.

        The CLI's docs are never among them, since other installs and settings may use any.
        """
        used = {planned.shelf for planned in self.plans} | {*shelves_in("", manifest.CLI_SOURCE)}
        return sorted({s for owner in self._understood for s in shelves_in(owner)} - used)

    def outdated_cli_shelves(self, indexed: list[str]) -> list[Path]:
        """The CLI's docs that neither the index nor the settings use, but for the latest few."""
        used = {plan_site(settings).shelf for settings in (self.saved_settings, self.settings)}
        used |= {Path(paths.state("pages", name)) for name in indexed}
        spare = set(shelves_in("", manifest.CLI_SOURCE)) - used
        return sorted(spare, key=os.path.getmtime)[:-SPARE_CLI_SHELVES]
