"""The right pages of a repository, with no options."""

import json

import pytest

from gemdocs_hooks.build.origins import git
from tests.support.registry import commit

# Each layout with the folder that is chosen. A page that starts with `+` is read.
LAYOUTS = {
    "templates named docs": (
        "content",
        "+content/{1,2,3,4}.md layouts/docs/{a,b,c}.html",
    ),
    "a deep guide and internal notes": (
        "site/src/content/docs",
        "+site/src/content/docs/{install,usage,faq}.mdx docs/{cache,queue,locks,db,auth,sync}.md",
    ),
    "Sphinx, with examples and tests": (
        "docs",
        "docs/conf.py +docs/{index,a,b}.rst examples/app/docs/{a,b,c,d}.md tests/{a,b}.html",
    ),
    "Sphinx's text files": (
        "docs",
        "docs/conf.py +docs/{index,a,ref/b}.txt docs/requirements.txt LICENSE.txt",
    ),
    "versions and a blog": (
        "docs",
        "+docs/{a,b,c}.md website/docusaurus.config.js website/blog/{1,2,3,4}.md "
        "website/versioned_docs/version-{1.0,2.0}/{a,b,c}.md",
    ),
    "languages": ("docs/en/docs", "+docs/en/docs/{a,b,c}.md docs/{de,ru}/docs/{a,b,c}.md"),
    "a book and its earlier edition": (
        "src",
        "book.toml +src/{a,b,c}.md src/SUMMARY.md first/book.toml first/src/{a,b,c,d}.md",
    ),
    "a guide among other chapters": (
        "src",
        "+src/guide/{a,b,c}.md +src/api/{a,b,c,d,e}.md README.md",
    ),
    "a monorepo": (
        "packages",
        "+packages/{kiln,glaze}/docs/{a,b,c}.md packages/kiln/README.md packages/kiln/test/a.md",
    ),
    "a script's demo pages among the assets": (
        "docs",
        "+docs/{a,b,c}.md docs/assets/editor/{index,modes}.html",
    ),
    "a folder of notes for contributors": (
        "",
        "+README.md +docs/{recent-changes,releasing}.md docs/{contributing,credits}.md",
    ),
    "no folder": ("", "+{README,API,docs/a}.md {LICENSE,CONTRIBUTING,test/a,lib/README}.md"),
}


def expand(word):
    before, brace, rest = word.partition("{")
    choices, _, after = rest.partition("}")
    if not brace:
        return [word]
    return [name for choice in choices.split(",") for name in expand(before + choice + after)]


@pytest.fixture
def publish(tmp_path, write):
    """Commits files that each hold their own name, and gives the location."""

    def publish(layout, tag="", **texts):
        names = [name.removeprefix("+") for word in layout.split() for name in expand(word)]
        folder = write(tmp_path / "kiln", {name: name for name in names} | texts)
        return f"git+{commit(folder, tag).as_uri()}"

    return publish


@pytest.mark.parametrize(("folder", "layout"), LAYOUTS.values(), ids=LAYOUTS)
def test_the_user_guide_is_found(library, publish, folder, layout):
    notes = library.add(publish(layout)).notes
    wanted = [name[1:] for word in layout.split() if word[0] == "+" for name in expand(word)]
    assert sorted(text.strip() for text in library.texts.values()) == sorted(wanted)
    assert notes[0].startswith(f"Read from {folder or 'its root'}")


def test_what_is_left_out_is_counted_and_can_be_asked_for(library, publish):
    location = publish("docs/{en,de}/{a,b,c}.md docs/en/blog/x.md README.md")
    assert (
        library.add(location)
        .notes[1]
        .startswith("Left out 5 pages: 3 in other languages, 1 of a blog, 1 elsewhere in it.")
    )
    assert library.add(location, include=["blog"]).error == "" and list(library.texts) == ["blog/x"]
    library.add(location, include=["de/**/*.md"])
    assert list(library.texts) == ["de/a", "de/b", "de/c"]
    library.add(location, exclude=["en/a"])
    assert list(library.texts) == ["b", "c"]
    library.add(f"{location}#subdirectory=.")
    assert len(library.texts) == 8


def test_old_ids_stay_as_aliases_when_another_folder_is_chosen(library, publish, tmp_path, write):
    location = publish("docs/{en,de}/{index,a,guide/index}.md")
    library.add(f"{location}#subdirectory=docs", include=["*"])
    commit(write(tmp_path / "kiln", {"docs/en/index.md": "new", "docs/en/a.md": "newer"}))
    library.add(location)
    assert {path: page.aliases for path, page in library.shelf.pages.items()} == {
        path: (f"en/{path}",) for path in ("index", "a", "guide/index")
    }


def test_a_readme_that_is_the_guide_is_read_with_the_folder(library, publish):
    library.add(publish("docs/{a,b,c}.md", **{"Readme.md": "Fire it. " * 2000}))
    assert list(library.texts) == ["Readme", "a", "b", "c"]


def test_docs_in_a_format_that_is_not_read_are_named(library, publish):
    notes = library.add(publish("README.md docs/{a,b,c,d}.adoc")).notes
    assert "thin: 4 of its files end in .adoc" in notes[-1]


def test_a_page_is_cited_by_its_address_with_no_login():
    cited = git.cite("ssh://git@github.com/acme/kiln.git", "@acme/kiln@1.0", "docs/a b.md")
    assert cited == "https://github.com/acme/kiln/blob/@acme/kiln@1.0/docs/a%20b.md"
    assert (
        git.cite("https://ann:pw@git.test/kiln/", "", "a.md") == "https://git.test/kiln@HEAD/a.md"
    )


PUBLIC = json.dumps({"name": "@acme/kiln", "version": "1.2.0", "main": "a.js"})
BUILT = '[build-system]\n[project]\nname = "kiln"\n'


@pytest.mark.parametrize(
    ("files", "tag", "learnt"),
    [
        ({"package.json": PUBLIC}, "", ["@acme/kiln"]),
        ({"package.json": PUBLIC}, "v1.2.0", ["@acme/kiln", "1.2.0"]),
        ({"package.json": PUBLIC}, "v1.1.0", ["@acme/kiln"]),
        ({"packages/kiln/package.json": PUBLIC}, "@acme/kiln@1.2.0", ["@acme/kiln", "1.2.0"]),
        ({"pyproject.toml": BUILT}, "3.1", ["kiln", "3.1"]),
        ({"setup.py": 'NAME = "kiln"\nsetup(name=NAME, version=fire())'}, "", ["kiln"]),
        ({"go.mod": "module kiln.test/kiln/v2\n"}, "tools/v0.1.0", ["kiln.test/kiln/v2"]),
        ({"package.json": PUBLIC.replace("{", '{"private": true, ')}, "v1.2.0", []),
        ({"docs/package.json": PUBLIC, "pyproject.toml": '[project]\nname = "app"'}, "", []),
        ({"Cargo.toml": '[package]\nname = "app"\npublish = false', "package.json": "7"}, "", []),
    ],
)
def test_a_repositorys_public_package_is_learnt(library, publish, files, tag, learnt):
    library.add(f"{publish('docs/{a,b,c}.md', tag, **files)}@{tag or 'HEAD'}")
    library.sync()
    found = library.shelf.learnt
    assert [found[key] for key in ("package", "package_version") if key in found] == learnt


def test_a_folders_package_is_learnt_unless_it_is_the_users_own(library, tmp_path, write):
    files = {"package.json": PUBLIC, "docs/a.md": "a"}
    project = write(tmp_path / "project", files)
    write(project / "node_modules/@acme/kiln", files)
    library.add("./docs", project=project)
    assert "package" not in library.shelf.learnt
    library.add("./node_modules/@acme/kiln/docs", project=project)
    assert library.shelf.learnt["package_version"] == "1.2.0"
    library.add(write(tmp_path / "clone", files) / "docs")
    assert library.shelf.learnt["package"] == "@acme/kiln"
    assert "package_version" not in library.shelf.learnt


def test_a_named_folder_keeps_its_blog_and_what_only_sounds_like_a_language(library, publish):
    location = publish("docs/{a,b}.md docs/blog/x.md docs/de/visitor.md docs/fr/{a,b}.md")
    for named in (f"{location}#subdirectory=docs", library.folder.with_name("kiln") / "docs"):
        library.add(named)
        assert list(library.texts) == ["a", "b", "blog/x", "de/visitor"]


def test_a_whole_websites_blog_is_left_out_though_it_is_named(library, publish):
    location = publish("website/docusaurus.config.js website/docs/{a,b}.md website/blog/x.md")
    assert library.add(f"{location}#subdirectory=website").added == ("docs/a", "docs/b")


def test_notes_for_contributors_do_not_hide_that_a_source_is_thin(library, publish):
    location = publish("docs/{releasing,roadmap,adr/1}.md", **{"README.md": "words " * 2000})
    assert "little but notes for contributors" in library.add(location).notes[-1]
