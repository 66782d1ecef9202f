"""What counts in one folder: the settings, the CLI, and the sources. Reading it changes nothing."""

import os
from pathlib import Path

from gemdocs_hooks.build import installs, settings_file
from gemdocs_hooks.build.plan import plan_cli_docs, plan_source, shelf_group
from gemdocs_hooks.core import manifest, paths
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import stamp


class Workspace:
    def __init__(self, cwd: str, running_cli: str = "") -> None:
        self.project = manifest.trusted_project(cwd)
        # Taken before the files are read, so that an edit made meanwhile is noticed next time.
        self.settings_stamp = stamp(paths.settings_file())
        self.project_stamp = stamp(os.path.join(self.project, paths.PROJECT_FILE))
        self.saved_settings = settings_file.user_settings()
        self.settings = settings_file.with_overrides(self.saved_settings)
        self.cli = installs.current_cli(self.settings.cli_path or running_cli)
        self.notes: list[str] = []
        self.errors: list[str] = []

        self.plans = [plan_source(name, source) for name, source in self.settings.sources.items()]
        if manifest.CLI_SOURCE not in self.settings.sources:
            self.plans.insert(0, plan_cli_docs(self.settings, self.cli))
        if self.project:
            try:
                sources = settings_file.project_sources(self.project).items()
                self.plans += [plan_source(name, source, self.project) for name, source in sources]
            except GemdocsError as error:  # a teammate's slip must not cost the user their own docs
                self.errors.append(str(error))
        elif root := paths.project_root(cwd):
            self.notes.append(f"The sources of {root} are ignored: Gemini CLI does not trust it.")

    def orphan_shelves(self) -> list[Path]:
        """Stored pages of sources that the settings, or this project's file, no longer name."""
        try:
            used = {entry["shelf"] for entry in manifest.load()["entries"] if entry["cli"]}
        except GemdocsError:
            used = set()
        used |= {planned.shelf_name for planned in self.plans}
        groups = {shelf_group(""), shelf_group("" if self.errors else self.project)}
        shelves = [
            shelf for group in groups for shelf in Path(paths.state("pages", group)).glob("*")
        ]
        return sorted(s for s in shelves if s.is_dir() and f"{s.parent.name}/{s.name}" not in used)
