import json
import subprocess
import sys

import pytest

from tests.failures.libraries import MOULD, PLASTER, SEAL, TRIM
from tests.hooks.events import call, delivered, log_of
from tests.support.pottery import make_pottery
from tests.support.python_site import install
from tests.support.user import User, write_files

GO_MODULE = """package clay

// Lump is some clay.
type Lump struct{ Grams int }

// Wedge kneads the air out of a lump.
func (l *Lump) Wedge(turns int) {}

// NewLump digs a lump.
func NewLump(grams int) (*Lump, error) { return nil, nil }
"""
CRATE = """
/// A potter's wheel.
pub struct Wheel;
impl Wheel {
    /// Sets it turning.
    pub fn spin_up(&self, rpm: u32) {}
}
"""
OTHER_LANGUAGES = {
    "go.mod": "module example.com/studio\n\ngo 1.22\n\nrequire example.com/clay/v2 v2.0.1\n",
    "vendor/modules.txt": "# example.com/clay/v2 v2.0.1\n## explicit\nexample.com/clay/v2\n",
    "vendor/example.com/clay/v2/clay.go": GO_MODULE,
    "Cargo.toml": '[package]\nname = "studio"\nversion = "0.1.0"\n[dependencies]\nwheel = "1"\n',
    "Cargo.lock": '[[package]]\nname = "studio"\nversion = "0.1.0"\ndependencies = ["wheel"]\n'
    '[[package]]\nname = "wheel"\nversion = "1.0.0"\nsource = "registry+https://registry.test"\n',
    "vendor/wheel/Cargo.toml": '[package]\nname = "wheel"\nversion = "1.0.0"\n',
    "vendor/wheel/src/lib.rs": CRATE,
}


class Studio:
    """Runs programs in a synced project, and gives what the model is told after each."""

    def __init__(self, user: User) -> None:
        self.user = user
        self.project = user.project
        self.site = make_pottery(user.project)

    def output_of(self, command: str, files: dict[str, str]) -> tuple[str, int]:
        write_files(self.project, files)
        done = subprocess.run(
            ["bash", "-c", command.replace("python", f"'{sys.executable}' -B", 1)],
            cwd=self.project, env=self.user.env | {"PYTHONPATH": str(self.site)},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=60,
        )  # fmt: skip
        return done.stdout, done.returncode

    def run(self, command: str, files: dict[str, str], **fields) -> str:
        output, status = self.output_of(command, files)
        assert output
        return self.told(output, command, status, **fields)

    def told(self, output: str, command: str = "make", status: int = 1, **fields) -> str:
        code = f"\nExit Code: {status}" if status else ""
        result = f"Output: {output}{code}\nProcess Group PGID: 42"
        framed = f"<untrusted_context>\n{result}\n</untrusted_context>"
        context = delivered(self.user, call("run_shell_command", framed, command=command), **fields)
        assert not log_of(self.user)
        return context


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    user = User.with_small_cli(tmp_path_factory.mktemp("studio"))
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "CARGO_HOME", "FORCE_COLOR"):
        user.env.pop(name, None)
    made = Studio(user)
    install(made.site, "mould", {"mould/__init__.py": MOULD}, "3.0")
    install(made.site, "plaster", {"plaster/__init__.py": PLASTER})
    write_files(user.project / "node_modules/trim", TRIM)
    write_files(user.project / "node_modules/seal", SEAL)
    manifest = {"type": "module", "dependencies": {"glaze": "2.0.0", "trim": "1.0.0"}}
    manifests = {"package.json": json.dumps(manifest), "requirements.txt": "mould\n"}
    write_files(user.project, OTHER_LANGUAGES | manifests)
    settings = '{"hooksConfig": {"disabled": ["gemdocs-refresh"]}}'
    write_files(user.home, {".gemini/settings.json": settings})
    user.trust(user.project)
    user.gemdocs("sync")
    return made
