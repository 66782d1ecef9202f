import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.packages import package_of, symbols_of

FILES = {
    "Cargo.toml": '[package]\nname = "kiln-rs"\n[lib]\nname = "kiln"\n',
    "README.md": "# Kiln\n\nFires pots.\n",
    "src/lib.rs": """
        #![doc = include_str!("../README.md")]
        #[macro_use]
        mod macros;
        mod pot;
        #[path = "sys/unix.rs"]
        pub mod oven;
        pub mod prelude { pub use crate::oven::*; }
        pub use self::pot::{Pot, Shape::{self, *}, Ware as Fired};
        pub use kiln_core::{Clay, fire};
        pub use kiln_core as core;
        pub use other;
        pub use std::time::Duration;
        pub type Lid = pot::inner::Lid;

        cfg_hot! {
            /// Cools it.
            pub fn cool() {}
        }
        cfg_if::cfg_if! {
            if #[cfg(unix)] { pub const A: u8 = 1; } else { pub const B: u8 = 2; }
        }
        bitflags! { pub struct Marks: u8 { const RED = 1; } }

        #[doc(hidden)]
        pub mod __private { pub fn helper() {} }
        pub(crate) fn in_crate() {}
        #[cfg(test)]
        pub fn in_tests() {}
    """,
    "src/macros.rs": """
        macro_rules! cfg_hot {
            ($($item:item)*) => { $( #[cfg(feature = "hot")] $item )* }
        }
        /// Makes a pot.
        #[macro_export]
        macro_rules! pot { ($size:expr) => {}; (@inner) => {}; }
    """,
    "src/pot.rs": """
        pub(crate) mod inner;
        /// A pot, e.g. a [`Shape`]d [mug](crate::Mug) or [cup].
        ///
        /// # Examples
        ///
        /// ```no_run
        /// # use kiln::Pot;
        /// #[derive(Debug)]
        /// struct A;
        /// #
        /// ```
        ///
        /// ```toml
        /// # kept
        /// ```
        ///
        /// [cup]: https://a.test/cup
        pub struct Pot<T> { /** How wide. */ pub width: T, secret: u8 }
        pub enum Shape { Round, Square { side: u8 } }
        pub trait Ware {
            /// Washes it.
            fn wash(&self);
        }
        impl<T> Ware for Pot<T> { fn wash(&self) {} }
        impl<T> Clone for Pot<T> { fn clone(&self) -> Self { todo!() } }
        impl<T> std::ops::Deref for Pot<T> { type Target = Shape; }
    """,
    "src/pot/inner.rs": """
        use super::*;
        pub struct Lid;
        impl Lid { pub fn lift(&self) {} }
        impl<T> Pot<T> {
            #[deprecated(since = "1.2.0", note = "use `bake` \\
                instead")]
            pub fn fire(
                &self,
                heat: u32,
            ) -> Self
            where
                T: Copy,
            {
                todo!()
            }
            #[doc(hidden)]
            pub fn poke() {}
            fn private() {}
        }
    """,
    "src/sys/unix.rs": "//! The oven.\nmod light;\npub use light::light;\n",
    "src/sys/light.rs": "pub fn light() -> crate::Pot<u8> {}\n",
}
CORE = """
    /// Earth.
    pub struct Clay;
    impl Clay { pub fn knead(&self) {} }
    pub fn only_here() {}
    #[proc_macro_derive(Clay, attributes(clay))]
    pub fn derive(input: Tokens) -> Tokens {}
    #[proc_macro_attribute]
    pub fn fire(input: Tokens) -> Tokens {}
"""


@pytest.fixture(scope="module")
def kiln(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rust")
    neighbours = {
        "kiln_core": package_of(folder / "core", "rust", "kiln-core", {"src/lib.rs": CORE}),
        "other": package_of(folder / "other", "rust", "other", {"src/lib.rs": "pub fn f() {}"}),
    }
    package = package_of(folder / "kiln", "rust", "kiln-rs", FILES)
    return symbols_of(package, lambda asker, name: neighbours.get(name))


def read(tmp_path, code, **options):
    return symbols_of(package_of(tmp_path, "rust", "a", {"src/lib.rs": code}), **options)


def test_items_go_by_their_shortest_public_path(kiln):
    assert set(kiln["kiln"].members) == {
        *("oven", "prelude", "Pot", "Shape", "Round", "Square", "Fired", "Clay", "Clay!", "fire"),
        *("core", "other", "Duration", "Lid", "cool", "A", "B", "Marks", "__private", "pot"),
    }
    assert kiln["kiln"].members["Round"] == "kiln.Shape.Round"
    assert kiln["kiln.prelude"].members == {"light": "kiln.oven.light"}
    assert kiln["kiln.oven.light"].value_type == "kiln.Pot"
    assert kiln["kiln.oven.light"].file == "src/sys/light.rs"


def test_module_docs_come_from_inner_comments_and_included_files(kiln):
    assert (kiln["kiln"].doc, kiln["kiln"].summary) == ("## Kiln\n\nFires pots.", "Fires pots.")
    assert kiln["kiln.oven"].doc == "The oven."


def test_docs_have_no_hidden_lines_and_no_links_to_paths(kiln):
    assert kiln["kiln.Pot"].doc == (
        "A pot, e.g. a `Shape`d mug or [cup](https://a.test/cup).\n\n**Examples**\n\n"
        "```rust\n#[derive(Debug)]\nstruct A;\n```\n\n```toml\n# kept\n```"
    )
    assert kiln["kiln.Pot"].signature == "pub struct Pot<T> {\n    pub width: T,\n}"
    assert kiln["kiln.Pot.width"].doc == "How wide."


def test_impl_blocks_anywhere_give_members_and_traits_give_bases(kiln):
    assert set(kiln["kiln.Pot"].members) == {"width", "fire", "poke", "clone", "Target"}
    assert kiln["kiln.Pot"].bases == ["kiln.Fired", "kiln.Shape"]
    assert kiln["kiln.Fired.wash"].doc == "Washes it."
    assert "kiln.Lid.lift" in kiln
    fire = kiln["kiln.Pot.fire"]
    assert fire.signature == "pub fn fire(&self, heat: u32) -> Self where T: Copy"
    assert fire.deprecation == "Deprecated since 1.2.0: use `bake` instead"
    assert fire.value_type == "kiln.Pot"


def test_hidden_items_are_known_but_not_public(kiln):
    assert {name for name in kiln if not kiln[name].is_public} == {
        "kiln.__private",
        "kiln.Pot.poke",
    }


def test_a_facade_has_its_neighbours_items_but_not_a_whole_other_library(kiln):
    assert kiln["kiln.Clay"].doc == "Earth."
    assert {"kiln.Clay.knead", "kiln.core.only_here"} <= set(kiln)
    assert kiln["kiln.Clay!"].signature == "#[derive(Clay)]"
    assert kiln["kiln.fire"].signature == "#[fire]"
    assert kiln["kiln"].members["other"] == kiln["kiln"].members["Duration"] == ""


def test_macros_and_the_items_inside_their_calls_are_read(kiln):
    assert kiln["kiln.cool"].doc == "Cools it.\n\n**Needs the feature `hot`.**"
    assert kiln["kiln.pot"].signature == "pot!($size:expr)"
    assert "kiln.Marks.RED" in kiln


@pytest.mark.parametrize(
    ("code", "is_closed"),
    [
        ("#[derive(Clone)]\npub struct A;\nmod b { pub fn f() {} }\npub use b::*;", True),
        ("make!(A);", False),
        ("#[derive(Builder)]\npub struct A;", False),
        ("pub use absent::*;", False),
        ("mod b { make!(); }\npub use b::*;", False),
    ],
)
def test_a_module_is_closed_only_if_nothing_unseen_can_add_to_it(tmp_path, code, is_closed):
    assert read(tmp_path, code)["a"].is_closed == is_closed


@pytest.mark.parametrize(
    "circle",
    [
        "pub mod b { pub use crate::c::*; pub use b::X; }\npub mod c { pub use super::b::*; }",
        '#[path = "lib.rs"]\npub mod again;\ninclude!("lib.rs");',
        "macro_rules! m { () => { m!(); m!(); } }\nm!();",
        "pub mod m { " * 300 + "}" * 300,
    ],
    ids=["globs", "files", "macros", "nesting"],
)
def test_circles_end(tmp_path, circle):
    assert "a.kept" in read(tmp_path, f"pub fn kept() {{}}\n{circle}", skipped={})


def test_no_path_or_link_leads_out_and_a_bad_file_costs_only_itself(tmp_path):
    (tmp_path / "secret.rs").write_text("//! hunter2\npub fn hunter2() {}")
    code = """
        #![doc = include_str!("../../secret.rs")]
        #[path = "../../secret.rs"]
        pub mod out;
        pub mod link;
        pub mod bad;
        pub mod good;
    """
    good = b"\xef\xbb\xbf/// Fine.\r\npub fn f() {}\r\n"
    files = {"src/lib.rs": code, "src/bad.rs": b"\xff}{ pub pub", "src/good.rs": good}
    package = package_of(tmp_path / "a", "rust", "a", files)
    (package.root / "src/link.rs").symlink_to(tmp_path / "secret.rs")
    skipped = {}
    symbols = symbols_of(package, skipped=skipped)
    assert "hunter2" not in str([vars(symbol) for symbol in symbols.values()])
    assert symbols["a.good.f"].doc == "Fine."
    assert set(skipped) == {"src/link.rs", "src/bad.rs"}


LINES = sorted({line.strip() for code in [*FILES.values(), CORE] for line in code.split("\n")})


@given(st.lists(st.sampled_from(LINES)))
def test_any_jumble_of_rust_leaves_the_other_files_symbols(tmp_path_factory, lines):
    files = {"src/lib.rs": "pub mod b;\npub fn kept() {}", "src/b.rs": "\n".join(lines)}
    package = package_of(tmp_path_factory.mktemp("rust"), "rust", "a", files)
    assert "a.kept" in symbols_of(package, skipped={})


def test_a_macro_may_give_each_of_several_items_its_doc(tmp_path):
    code = """
        macro_rules! documented {
            ($only:item) => { /** Alone. */ $only };
            ($join:item $split:item) => {
                /// Joins them.
                $join
                /// Splits it.
                $split
            };
        }
        documented! {
            #[macro_export]
            macro_rules! join { ($a:expr) => {} }

            #[deprecated]
            pub fn split() {}
        }
    """
    symbols = read(tmp_path, code)
    assert (symbols["a.join"].doc, symbols["a.split"].doc) == ("Joins them.", "Splits it.")
    assert symbols["a.split"].deprecation and not symbols["a.join"].deprecation
