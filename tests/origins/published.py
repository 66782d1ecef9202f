"""A small site in each of its forms, for tests of what may replace its pages."""

from tests.support.site import html, sitemap

TOPICS = {
    "drying": "Leave each pot on an open shelf until it no longer feels cold against your cheek.",
    "bisque": "The first firing climbs slowly to cone four, which drives the last water out.",
    "glazing": "Dip the pot in celadon for three seconds, then wipe its foot with a wet sponge.",
    "loading": "Stack the shelves evenly, and leave a finger's width between any two pieces.",
    "cooling": "Keep the lid shut overnight, since a draught cracks thick stoneware at once.",
    "repairs": "A sagging element goes back into its groove once you have warmed it with a torch.",
}
NAMES = tuple(TOPICS)
FORMS = ("markdown", "sitemap", "crawl")
MARKDOWN = {name: f"# {name}\n\n{text}\n\nThat is all.\n" for name, text in TOPICS.items()}
FULL_TEXTS = {
    "with addresses": "".join(
        text.replace("\n", f"\nSource: /{name}\n", 1) + "\n" for name, text in MARKDOWN.items()
    ),
    "without": "\n".join(MARKDOWN.values()),
}


class Docs:
    """The same pages as Markdown under an llms.txt, as HTML under a sitemap, or only linked."""

    def __init__(self, site, form):
        self.site = site
        self.form = form
        site.pages["/login"] = "# Welcome back\n\nEnter your name to go on.\n"

    def path(self, name):
        return f"/{name}.md" if self.form == "markdown" else f"/{name}.html"

    def write(self, name, heading, text):
        page = f"# {heading}\n\n{text}\n" if self.form == "markdown" else None
        self.site.pages[self.path(name)] = page or html(heading, f"<p>{text}</p>")

    def list(self, names):
        paths = [self.path(name) for name in names]
        links = "".join(f'<li><a href="{path}">{path}</a></li>' for path in paths)
        self.site.pages["/"] = html("Kiln", f"<p>All about firing.</p><ul>{links}</ul>")
        if self.form == "markdown":
            self.site.pages["/llms.txt"] = "# Kiln\n\n" + "".join(f"- [x]({p})\n" for p in paths)
        if self.form == "sitemap":
            self.site.pages["/sitemap.xml"] = sitemap(*(self.site.url + path for path in paths))

    def publish(self):
        for name, text in TOPICS.items():
            self.write(name, f"About {name}", text)
        self.list(NAMES)


def assert_kept(library, texts):
    """However often and however hard the user asks."""
    assert library.sync().error
    assert library.sync().error
    assert library.sync(force=True).error
    assert library.mend().error
    assert library.texts == texts and library.shelf.error
