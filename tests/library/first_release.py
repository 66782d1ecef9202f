"""Sources of every kind, and the state that the first release stored for them.

`fixtures/format-1/state.json` holds what its commands wrote, with {HOME} and {SITE} for the places
of that run. Only the hashes of those places are worked out again here.
"""

import hashlib
import json
from pathlib import Path

from tests.support.registry import commit
from tests.support.site import html, sitemap
from tests.support.user import write_files

STATE = Path(__file__).parent / "fixtures" / "format-1" / "state.json"
LIMITS = html("Limits", "<p>The most is 2<sup>32</sup> pots.</p>")


def pages(label, *names):
    return {name: f"# {name}\n\nOf {label}, in {name}.\n" for name in names}


def in_two_languages(label):
    """Today `docs/en` would be chosen, and `docs` was."""
    names = [f"docs/{language}/{name}.md" for language in ("en", "de") for name in "abc"]
    return pages(label, *names, "docs/blog/hello.md")


def publish_originals(user, registry):
    _write_folders(user)
    registry.release("kiln", "1.0.0", in_two_languages("kiln 1"))
    registry.release("kiln", "2.0.0", in_two_languages("kiln 2"))
    registry.release("tiny", "3.0.0", pages("tiny", "README.md", "CHANGELOG.md"))
    site = registry.site
    served = {f"/{name}": html(name, f"<p>Of {name}.</p>") for name in ("a", "fr/a", "blog/b")}
    served["/limits"] = LIMITS
    site.pages |= served | {"/sitemap.xml": sitemap(*(site.url + path for path in served))}


def _write_folders(user):
    notes = pages("notes", "a.md", "de/a.md", "blog/b.md", "v1/c.md", "v2/c.md", "guide/d.rst")
    built = {"limits.html": LIMITS, "out/guide/d.html": html("D", "<p>Built.</p>")}
    write_files(user.home / "notes", notes | built)
    write_files(user.home, {"asks.tsv": "a\t*\tzymurgy\n"})
    write_files(user.home / "shared", pages("shared", "rota.md"))
    guide = [f"content/{name}.md" for name in ("install", "usage", "faq", "config")]
    commit(write_files(user.home / "loom", pages("loom", *guide, "README.md", "tests/notes.md")))
    internal = [f"docs/adr/{name}.md" for name in "abc"]
    commit(write_files(user.home / "wheel", pages("wheel", *guide, *internal)))
    manifest = {"package.json": '{"name": "glaze", "version": "4.0.0"}'}
    write_files(user.project / "node_modules/glaze", in_two_languages("glaze") | manifest)
    write_files(user.project, {"package.json": '{"dependencies": {"glaze": "4", "kiln": "^1"}}'})


def restore_state(user, site):
    """Gives each source's pages by id, with the text that was stored."""
    text = STATE.read_text("utf-8").replace("{HOME}", str(user.home)).replace("{SITE}", site.url)
    state = json.loads(text)
    write_files(user.state, {"settings.yaml": state["settings"], "derived/index-1/manifest": ""})
    write_files(user.fixed, {"state-folder": str(user.state)})
    write_files(user.project, {".gemini/gemdocs.yaml": state["project"]})
    stored = {}
    for shelf in state["shelves"]:
        catalogue = shelf["catalogue"]
        catalogue["status"]["location"] = _digest(shelf["location"])
        group = f"project-{_digest(shelf['project'])[:8]}" if shelf["project"] else "user"
        folder = user.state / "pages" / group / f"{shelf['name']}-{_digest(shelf['location'])[:8]}"
        write_files(folder, shelf["files"] | {"catalogue.json": json.dumps(catalogue)})
        for page in catalogue["pages"]:
            stored[f"{shelf['name']}/{page['path']}"] = shelf["files"][f"{page['digest']}.md"]
    return stored


def _digest(place):
    return hashlib.sha256(ascii(place).encode()).hexdigest()[:20]
