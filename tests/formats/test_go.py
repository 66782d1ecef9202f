import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.indexing.table_writer import write_table
from gemdocs_hooks.core.symbols import SymbolTable, table_entries
from tests.formats.packages import package_of, symbols_of

KILN = "example.com/kiln.v2"
FILES = {
    "doc.go": """
        // Copyright someone.

        // Package kiln fires pots, e.g. Mugs. See [Pot.Fire].
        //
        // # Use
        //
        //\tkiln.New()
        //
        // Or:
        //   - one
        //     more
        //   - two
        package kiln
    """,
    "pot.go": """
        package kiln

        import (
        \t"io"

        \t"example.com/kiln.v2/clay"
        \timpl "example.com/kiln.v2/internal/oven"
        \t"other.org/glaze"
        )

        // Pot holds things.
        type Pot[T any] struct {
        \t*clay.Body
        \tcommon
        \t// Width is in cm.
        \tWidth, depth int
        \tName string `json:"name"` // What it is called.
        \tsecret bool
        }

        type common struct{}

        // Wash cleans it.
        func (c *common) Wash() {}

        // Fire heats it.
        //
        // Deprecated: Use [Pot.Bake]
        // instead.
        //
        //go:noinline
        func (p *Pot[T]) Fire(
        \theat int, // degrees
        ) (*Pot[T], error) {
        \ttext := `
        }
        func NotReal() {
        `
        \treturn p, nil
        }

        func (p Pot[T]) hidden() {}

        type Lid interface {
        \tio.Closer
        \t// Lift opens it.
        \tLift() clay.Body
        }

        type Oven = impl.Oven

        type Glaze = glaze.Glaze

        type Heat int

        // Deprecated: Say degrees.
        const (
        \tLow Heat = iota // The least.
        \tHigh
        \tprivate
        )

        var (
        \t// Default is shared.
        \tDefault = &clay.Body{}
        )
    """,
    "clay/body.go": "package clay\n\ntype Body struct{}\n\nfunc (Body) Knead() {}\n",
    "clay/a_windows.go": "package clay\n\n// Dry on Windows.\nfunc Dry() {}\n",
    "clay/z_unix.go": "//go:build unix\n\npackage clay\n\n// Dry waits.\nfunc Dry() {}\n",
    "internal/oven/oven.go": "package oven\n\n// Oven is hot.\ntype Oven struct{ Door int }\n",
    "pot_test.go": "package kiln\n\nfunc TestPot() {}\n",
    "gen.go": "//go:build ignore\n\npackage kiln\n\nfunc Generate() {}\n",
    "cmd/tool/main.go": "package main\n\nfunc Run() {}\n",
    "testdata/a.go": "package a\n\nfunc A() {}\n",
    "other/go.mod": "module other\n",
    "other/a.go": "package other\n\nfunc A() {}\n",
}


@pytest.fixture(scope="module")
def kiln(tmp_path_factory):
    folder = tmp_path_factory.mktemp("go")
    code = "package glaze\n\ntype Glaze struct{}\n\n// Pour it.\nfunc (Glaze) Pour() {}\n"
    glaze = package_of(folder / "glaze", "go", "other.org/glaze", {"a.go": code})
    package = package_of(folder / "kiln", "go", KILN, FILES)
    symbols = symbols_of(package, lambda asker, path: glaze if path == glaze.name else None)
    return {name.removeprefix(KILN): symbol for name, symbol in symbols.items()}


def test_only_what_can_be_imported_is_a_symbol(kiln):
    modules = [name for name in kiln if kiln[name].kind == "module"]
    assert [name for name in modules if kiln[name].is_public] == ["", "/clay"]
    assert list(kiln[""].members) == [
        "Pot",
        "Lid",
        "Oven",
        "Glaze",
        "Heat",
        "Low",
        "High",
        "Default",
    ]
    assert set(kiln[".Pot"].members) == {"Body", "Width", "Name", "Wash", "Fire"}


def test_a_packages_doc_is_markdown(kiln):
    assert kiln[""].doc == (
        "Package kiln fires pots, e.g. Mugs. See `Pot.Fire`.\n\n## Use\n\n"
        "```\nkiln.New()\n```\n\nOr:\n\n- one more\n- two"
    )
    assert kiln[""].summary == "Package kiln fires pots, e.g. Mugs."


def test_a_method_has_its_signature_deprecation_and_result(kiln):
    fire = kiln[".Pot.Fire"]
    assert fire.signature == "func (p *Pot[T]) Fire(heat int) (*Pot[T], error)"
    assert fire.doc == "Fire heats it.\n\nDeprecated: Use `Pot.Bake` instead."
    assert fire.deprecation == "Use `Pot.Bake` instead."
    assert (fire.kind, fire.file, fire.value_type) == ("method", "pot.go", f"{KILN}.Pot")


def test_fields_and_constants_take_the_comment_above_beside_or_of_their_group(kiln):
    assert kiln[".Pot.Width"].doc == "Width is in cm."
    assert kiln[".Pot.Name"].doc == "What it is called."
    assert "secret" not in kiln[".Pot"].signature
    assert kiln[".Lid.Lift"].value_type == kiln[".Default"].value_type == f"{KILN}/clay.Body"
    assert (kiln[".Low"].doc, kiln[".Low"].deprecation) == ("The least.", "Say degrees.")
    assert (kiln[".High"].signature, kiln[".High"].value_type) == (
        "const High Heat",
        f"{KILN}.Heat",
    )
    assert kiln["/clay.Dry"].doc == "Dry waits."


def test_an_alias_gives_the_members_of_an_internal_or_neighbouring_type(kiln):
    assert kiln[".Oven"].doc == "Oven is hot."
    assert list(kiln[".Oven"].members) == ["Door"]
    assert (kiln[".Glaze.Pour"].doc, kiln[".Glaze.Pour"].file) == ("Pour it.", "../glaze/a.go")


def test_an_embedded_type_is_a_base_and_an_unread_one_leaves_it_open(kiln, tmp_path):
    write_table(tmp_path / "table", [table_entries(KILN, "1", kiln.values())])
    table = SymbolTable(str(tmp_path / "table"))
    assert table.resolve(f"{KILN}.Pot.Knead").name == f"{KILN}/clay.Body.Knead"
    assert table.is_closed(kiln[".Pot"])
    assert kiln[".Lid"].bases == ["io.Closer"]
    assert not table.is_closed(kiln[".Lid"])
    table.close()


def test_a_bad_file_or_a_link_out_costs_only_itself(tmp_path):
    good = (
        b"\xef\xbb\xbfpackage a\r\n\r\n// \xc3\x89t\xc3\xa9 is fine.\r\nfunc \xc3\x89t\xc3\xa9() {}"
    )
    package = package_of(tmp_path / "a", "go", "a", {"good.go": good, "bad.go": b"\x00\xff{{"})
    (tmp_path / "secret.go").write_text("package a\n\nfunc Secret() {}\n")
    (package.root / "link.go").symlink_to(tmp_path / "secret.go")
    skipped = {}
    symbols = symbols_of(package, skipped=skipped)
    assert list(symbols) == ["a", "a.Été"]
    assert symbols["a.Été"].doc == "Été is fine."
    assert set(skipped) == {"bad.go", "link.go"}
    assert not symbols["a"].is_closed


@given(st.lists(st.sampled_from(FILES["pot.go"].replace("        ", "").split("\n"))))
def test_any_jumble_of_go_leaves_the_other_files_symbols(tmp_path_factory, lines):
    files = {"a.go": "package a\n\nfunc Kept() {}\n", "b.go": "\n".join(["package a", *lines])}
    package = package_of(tmp_path_factory.mktemp("go"), "go", "a", files)
    assert "a.Kept" in symbols_of(package, skipped={})
