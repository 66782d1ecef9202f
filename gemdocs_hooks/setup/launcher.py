"""Fills the fixed folder: the pointer to the state folder, the interpreter link, the launcher."""

import os
import shlex
import shutil
import site
import sys
from pathlib import Path

from gemdocs_hooks.core import environment, paths
from gemdocs_hooks.core.files import DRAFT_SUFFIX, publish, remove, stamp
from gemdocs_hooks.setup.bundling import renew_bundle

# Windows runs the `.cmd` files, since a link needs a privilege there.
ENTRY_POINTS = ("gemdocs", "gemdocs.cmd", "python", "python.cmd")
_SHELL_SCRIPT = """\
#!/bin/sh
# Written by gemdocs at each sync.
if [ "$1" = hook ] && [ "$2" != --help ]; then
  [ -x {python} ] && [ -f {hook} ] && exec {python} -I -S {hook} "$2"
  [ -f {hook} ] && python3 -I -S {hook} "$2" 2>/dev/null || echo {{}}
  exit 0
fi
[ -x {python} ] && [ -f {main} ] && exec {python} -I {main} "$@"
echo "gemdocs, or the Python that it ran on, has been moved or deleted." \\
  "Start Gemini CLI to have it set up again, or reinstall gemdocs." >&2
exit 1
"""


def choose_state_folder() -> None:
    if not paths.chosen_state():
        from platformdirs import user_data_dir

        publish(paths.fixed("state-folder"), os.fsencode(user_data_dir("gemdocs", False)))


def register() -> None:
    """Make this interpreter and this copy the ones that the hooks and the launcher use."""
    renew_bundle(Path(paths.PACKAGE))
    known = environment.known_environment()
    if os.environ.get("GEMDOCS_HOME") and known and environment.is_in_place(known):
        return  # a developer's copy leaves the everyday one in charge
    interpreter = environment.interpreter()
    prefix = Path(sys.prefix)
    is_private = prefix.parent.resolve() == Path(paths.fixed()).resolve()
    sites = {*site.getsitepackages(), site.getusersitepackages()}
    record: environment.Environment = {
        "python": sys.executable,
        "interpreter": interpreter,
        "interpreter_stamp": stamp(interpreter),
        "libraries": [folder for folder in sys.path if folder in sites],
        "package": paths.PACKAGE,
        "private": prefix.name if is_private else "",
    }
    if record != known or not environment.is_in_place(record):
        _write_launchers()
        _link(interpreter)
        environment.write_record(environment.RECORD, record)
        remove(paths.fixed(environment.SETUP_STATUS))


def unregister() -> None:
    for name in (*ENTRY_POINTS, environment.RECORD, environment.SETUP_STATUS):
        remove(paths.fixed(name))
    shutil.rmtree(paths.fixed("derived"), ignore_errors=True)  # from before the first sync


def _write_launchers() -> None:
    main = os.path.join(paths.PACKAGE, "__main__.py")
    hook = os.path.join(paths.PACKAGE, "hook", "__main__.py")
    files = {"python": sys.executable, "main": main, "hook": hook}
    script = _SHELL_SCRIPT.format_map({name: shlex.quote(path) for name, path in files.items()})
    publish(paths.fixed("gemdocs"), os.fsencode(script), mode=0o700)
    if os.name == "nt":
        publish(paths.fixed("gemdocs.cmd"), f'@"{sys.executable}" -I "{main}" %*\r\n'.encode())


def _link(interpreter: str) -> None:
    """A version manager's `python3` takes six times as long to start as the real interpreter."""
    if os.name == "nt":
        publish(paths.fixed("python.cmd"), f'@"{interpreter}" %*\r\n'.encode())
    else:
        draft = paths.fixed(f"python.{os.getpid()}{DRAFT_SUFFIX}")
        remove(draft)
        os.symlink(interpreter, draft)
        os.replace(draft, paths.fixed("python"))
