"""The manual's generated pages are current, and its examples work."""

import doctest
import re

import pytest

from docs import generate
from gemdocs_hooks.build.config import settings_file, yaml_file
from gemdocs_hooks.build.config.settings import ProjectFile, Settings


def test_the_generated_pages_are_current():
    for path, text in generate.pages().items():
        assert path.read_text("utf-8") == text, "Run `python -m docs.generate`."


def test_the_apis_examples_give_what_they_show():
    done = doctest.testfile(
        str(generate.FOLDER / "api.md"), module_relative=False, encoding="utf-8"
    )
    assert done.failed == 0 and done.attempted > 10


@pytest.mark.parametrize(("page", "model"), [("settings", Settings), ("sources", ProjectFile)])
def test_the_example_files_are_valid(page, model):
    path = generate.FOLDER / f"{page}.md"
    [example] = re.findall(rb"(?s)```yaml\n(.*?)```", path.read_bytes())
    assert "handbook" in settings_file.validate(model, yaml_file.parse(example, path), page).sources
