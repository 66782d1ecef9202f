"""What counts in one folder: the settings, the CLI, and the sources. Reading it changes nothing."""

import os
from pathlib import Path
from typing import NamedTuple

from gemdocs_hooks.build.approvals import Approvals, approvals_file, request
from gemdocs_hooks.build.config import settings_file
from gemdocs_hooks.build.config.settings import Source
from gemdocs_hooks.build.ecosystems.kinds import PROJECT_FILES
from gemdocs_hooks.build.host import installs
from gemdocs_hooks.build.host.cli_docs import plan_cli_docs, plan_site
from gemdocs_hooks.build.plan import Planned, plan_source, shelves_in
from gemdocs_hooks.core import paths, scopes
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import stamp
from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.core.records import KnownCli

SPARE_CLI_SHELVES = 3


class Ignored(NamedTuple):
    """Something that the user set up and that has no effect."""

    subject: str
    cause: str
    remedy: str


class Workspace:
    def __init__(
        self,
        cwd: str,
        running_cli: str = "",
        *,
        ask_again: bool = False,
        known_cli: KnownCli | None = None,
    ) -> None:
        self.cwd = cwd
        # Taken before the files are read, so that an edit made meanwhile is noticed next time.
        self.settings_stamp = stamp(paths.settings_file())
        self.saved_settings = settings_file.user_settings()
        self.settings = settings_file.with_overrides(self.saved_settings)
        project_files = PROJECT_FILES if self.settings.dependencies else []
        self.project, self.stack_root = scopes.trusted_roots(cwd, project_files)
        project_file = os.path.join(self.project, paths.PROJECT_FILE)
        self.project_stamps = {file: stamp(file) for file in (project_file, approvals_file())}
        self.approvals = Approvals()
        self.ignored: list[Ignored] = []
        self.errors: list[str] = []
        self.plans: list[Planned] = []
        self.idle: list[Planned] = []
        """The project's sources that wait for approval. Nothing of theirs is read or deleted."""
        self._understood: set[str] = set()  # the owners whose sources were all planned

        chosen_cli = self._chosen_cli() or running_cli
        self.cli = known_cli or installs.current_cli(chosen_cli, ask_again)
        if CLI_SOURCE not in self.settings.sources:
            self.plans.append(plan_cli_docs(self.settings, self.cli))
        self._plan(self.settings.sources, "")
        self._plan_project()

    @property
    def requests(self) -> dict[str, str]:
        """For each idle source, the line that asks for its approval."""
        return {each.name: request(each, self.approvals.waiting(each)) for each in self.idle}

    @property
    def notes(self) -> list[str]:
        return [*(ignored.cause for ignored in self.ignored), *self.requests.values()]

    def is_outdated(self) -> bool:
        stamps = {paths.settings_file(): self.settings_stamp, **self.project_stamps}
        return any(stamp(file) != known for file, known in stamps.items())

    def read_again(self) -> "Workspace":
        return Workspace(self.cwd, known_cli=self.cli)

    def _chosen_cli(self) -> str:
        chosen = self.settings.cli_path
        if not chosen or os.path.exists(os.path.expanduser(chosen)):
            return chosen
        cause = f"The setting `cli_path` is ignored: {chosen} does not exist."
        self.ignored.append(Ignored("settings", cause, "Correct it, or set it to nothing."))
        return ""

    def _plan_project(self) -> None:
        if self.project:
            try:
                self._plan(settings_file.project_sources(self.project), self.project)
            except GemdocsError as error:  # a teammate's slip must not cost the user their own docs
                self.errors.append(_without_others_text(error, self.project))
        elif root := paths.project_root(self.cwd):
            cause = f"The sources of {root} are ignored: Gemini CLI does not trust it."
            self.ignored.append(Ignored("project", cause, "Trust it with /permissions."))

    def _plan(self, sources: dict[str, Source], project: str) -> None:
        self._understood.add(project)
        for name, source in sources.items():
            try:
                planned = plan_source(name, source, project)
                is_idle = bool(self.approvals.waiting(planned))
            except GemdocsError as error:
                self.errors.append(f"{settings_file.file_of(project)}: `sources.{name}`: {error}")
                self._understood.discard(project)
            else:
                (self.idle if is_idle else self.plans).append(planned)

    def orphan_shelves(self) -> list[Path]:
        """Stored pages of sources that the settings, or this project's file, no longer name.

        The CLI's docs are never among them, since other installs and settings may use any.
        """
        used = {planned.shelf for planned in self.plans} | {*shelves_in("", CLI_SOURCE)}
        for planned in self.idle:  # also what it stored at an approved location
            used.update(shelves_in(planned.project, planned.name))
        return sorted({s for owner in self._understood for s in shelves_in(owner)} - used)

    def outdated_cli_shelves(self, indexed: list[str]) -> list[Path]:
        """The CLI's docs that neither the index nor the settings use, but for the latest few."""
        used = {plan_site(settings).shelf for settings in (self.saved_settings, self.settings)}
        used |= {Path(paths.state("pages", name)) for name in indexed}
        spare = set(shelves_in("", CLI_SOURCE)) - used
        return sorted(spare, key=os.path.getmtime)[:-SPARE_CLI_SHELVES]


def _without_others_text(error: GemdocsError, project: str) -> str:
    """An error quotes the file, which may be a link to any of the user's."""
    file = settings_file.file_of(project)
    if paths.is_within(os.path.realpath(file), project):
        return str(error)
    return f"{file} is a link out of the project, to no valid file of sources. Correct the link."
