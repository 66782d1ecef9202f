from gemdocs_hooks.build.pages.passages import USUAL_SIZE
from tests.pages.reading import checked_text, passages, texts

SENTENCE = "Some words that fill a line of the page. "


def test_small_blocks_join_up_to_the_usual_size():
    found = texts("\n\n".join([SENTENCE * 5] * 9))
    assert len(found) == 3
    assert all(len(text) <= USUAL_SIZE for text in found)


def test_each_item_that_names_a_setting_stands_alone():
    found = passages("- **`a.b`** (boolean):\n  - One\n    more.\n- `--c`: Two.")
    assert [(p.names, p.text) for p in found] == [
        (("a.b",), "- **`a.b`** (boolean):\n  - One more."),
        (("--c",), "- `--c`: Two."),
    ]


def test_lists_keep_their_numbers_nesting_and_code():
    page = "7. One\n   - a\n8. Two\n   ```sh\n   b\n\n   c\n   ```\n9.\n   Three"
    assert texts(page) == [page]


def test_parts_of_a_long_item_say_which_item_they_are_in():
    found = passages(
        "- `/chat`: Talks.\n" + "".join(f"  - `s{n}`: {SENTENCE}\n" for n in range(40))
    )
    assert (found[0].names, found[0].lead) == (("/chat",), "")
    assert [(p.names, p.lead) for p in found[1:]] == [
        ((f"s{n}",), "- `/chat`: Talks.") for n in range(40)
    ]


def test_every_row_of_a_long_table_has_the_header():
    rows = [f"| `k{n}` | a \\| b ---- |" for n in range(5000)]
    found = passages("| Key   | Use |\n| :---- | --- |\n" + "\n".join(rows))
    assert [p.text for p in found] == rows
    assert {p.lead for p in found} == {"| Key | Use |\n|-|-|"}
    assert found[-1].names == ("k4999",)


def test_long_code_is_cut_at_lines_with_each_cut_marked():
    lines = [f"call({n})" for n in range(500)]
    first, *rest = texts("\n".join(['```py title="a.py"', *lines, "```"]))
    assert first.startswith('```py title="a.py"\ncall(0)')
    assert rest
    assert all(text.startswith("…\n```py") and text.endswith(")\n```") for text in rest)
    assert [line for t in (first, *rest) for line in t.split("\n") if "call" in line] == lines


def test_a_long_line_is_cut_at_words_with_each_cut_marked():
    first, second = texts(SENTENCE * 50)
    assert (first[-1], second[0]) == ("…", "…")
    assert first[:-1] + second[1:] == (SENTENCE * 50).strip()


def test_a_label_goes_with_the_first_thing_that_it_introduces():
    found = passages("About it.\n\nSub-commands:\n\n- `add`: Adds.\n- `rm`: Removes.")
    assert [(p.text, p.names) for p in found] == [
        ("About it.", ()),
        ("Sub-commands:\n- `add`: Adds.", ("add",)),
        ("- `rm`: Removes.", ("rm",)),
    ]


def test_the_label_of_a_long_list_is_no_passage():
    found = passages("- **Sub-commands:**\n" + f"  - `add`: {SENTENCE}\n" * 40)
    assert all("`add`" in p.text and "Sub-commands" in p.lead + p.text for p in found)


def test_the_label_of_long_code_stays_with_it():
    assert texts("A whole example:\n\n```\n" + "a\n" * 2000)[0].startswith("A whole example:\n```")
    (only,) = passages("A whole example:\n\n```\n" + "a\n" * 640)
    assert (only.lead, only.text[:5]) == ("A whole example:", "```\na")


def test_a_label_that_ends_a_section_names_the_subsections():
    assert texts("## A\nIt has these:\n### B\n#### C\n### D\n## E") == ["It has these:\n- B\n- D"]


def test_rules_anchors_and_empty_blocks_are_no_passages():
    assert texts('---\n\n<a id="x"></a>\n\n* * *\n\n>\n\n-\n\n<br>\n\n```\n```\n\n:::') == []


def test_a_page_that_only_leads_to_another_has_no_passage():
    assert texts("# It has moved\n\n[Open the new page.](../api.md#sets)") == []
    assert texts("# Sets\n\nUse [a set](api.md).") == ["Use a set."]
    assert texts("# Chat\n\n[Join us](https://a.test)") == ["[Join us](https://a.test)"]


def test_cutting_makes_no_fence_out_of_prose():
    assert "after" in checked_text("```a " + SENTENCE * 50 + "` after")


def test_a_table_with_empty_rows_keeps_its_header():
    assert texts("| a | b |\n|-|-|\n|-|-|") == ["| a | b |"]


def test_a_fence_of_any_length_closes():
    assert texts("```\na\n" + "`" * 80 + "\n\n# B") == ["```\na\n" + "`" * 80]
