"""A project with one Go module and one crate, laid out as their tools leave them."""

from pathlib import Path

from tests.support.user import write_files

GO_MODULE = {
    "go.mod": "module gopkg.in/kiln.v3\n",
    "kiln.go": "// Package kiln fires pots.\npackage kiln\n\n// Fire heats it.\nfunc Fire() {}\n",
    "glaze/glaze.go": (
        "package glaze\n\n// Thicken adds bentonite to a runny glaze, so that it stops dripping.\n"
        "func Thicken(grams int) {}\n"
    ),
}
CRATE = {
    "Cargo.toml": '[package]\nname = "potters-wheel"\nversion = "0.2.0"\n',
    "src/lib.rs": (
        "/// Reverses the spinning direction of the wheel, for left-handed throwing.\n"
        "pub fn reverse_spin() {}\n"
        "/// Throws a pot.\n#[macro_export]\nmacro_rules! throw { ($clay:expr) => {} }\n"
    ),
}
PROJECT = {
    "go.mod": "module app\n\nrequire gopkg.in/kiln.v3 v3.0.1\n",
    "Cargo.toml": '[package]\nname = "app"\n[dependencies]\npotters-wheel = "0.2"\n',
    "Cargo.lock": (
        '[[package]]\nname = "potters-wheel"\nversion = "0.2.0"\n'
        'source = "registry+https://registry.test/index"\n'
    ),
}


def use_go_and_cargo(project: Path, home: Path) -> dict[str, str]:
    """Gives the variables that lead to the two caches."""
    write_files(project, PROJECT)
    write_files(home / "modules/gopkg.in/kiln.v3@v3.0.1", GO_MODULE)
    write_files(home / "cargo/registry/src/registry.test-1/potters-wheel-0.2.0", CRATE)
    return {"GOMODCACHE": str(home / "modules"), "CARGO_HOME": str(home / "cargo")}
