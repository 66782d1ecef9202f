from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.indexing.table_writer import encode_table
from gemdocs_hooks.core.errors import DamagedIndexError
from gemdocs_hooks.core.packed_table import BLOCK_BYTES, PackedTable, packed_entries
from gemdocs_hooks.core.table import Table

ENTRIES = {f"key {n}": bytes([n]) * n for n in range(1, 12)}
WHOLE = b"".join(encode_table([ENTRIES.items()]))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("table") / "table"


def check_damage_is_noticed_and_never_served(file, damaged):
    file.write_bytes(damaged)
    with pytest.raises(DamagedIndexError, match="reindex"), closing(Table(str(file))) as table:
        for key, value in (ENTRIES | {"unknown": b""}).items():
            with suppress(DamagedIndexError):
                assert table.get(key) == value
        table.check()


@given(st.dictionaries(st.text(), st.binary()), st.text())
def test_what_was_stored_is_found(file, entries, other):
    file.write_bytes(b"".join(encode_table([entries.items()])))
    with closing(Table(str(file))) as table:
        table.check()
        for key in (*entries, other):
            assert table.get(key) == entries.get(key, b"")


@given(
    st.lists(st.tuples(st.text(max_size=3), st.text(), st.sampled_from([1, BLOCK_BYTES // 9]))),
    st.text(max_size=3),
)
def test_what_was_packed_is_found_and_the_first_of_a_key_counts(file, rows, other):
    entries = [(key, value * times) for key, value, times in rows]
    file.write_bytes(b"".join(encode_table([packed_entries(entries)])))
    firsts = dict(reversed(entries))
    with closing(PackedTable(str(file))) as table:
        for key in (*firsts, other):
            assert table.get(key) == firsts.get(key, "")


def test_any_flipped_bit(file):
    for at in range(len(WHOLE) * 8):
        damaged = bytearray(WHOLE)
        damaged[at // 8] ^= 1 << at % 8
        check_damage_is_noticed_and_never_served(file, damaged)


def test_any_other_length(file):
    for size in range(len(WHOLE)):
        check_damage_is_noticed_and_never_served(file, WHOLE[:size])
    check_damage_is_noticed_and_never_served(file, WHOLE + b"\0")


@given(
    st.integers(0, len(WHOLE) - 1),
    st.binary(min_size=1) | st.integers(1, 200).map(bytes) | st.just(WHOLE[20:60]),
)
def test_any_overwritten_stretch(file, at, junk):
    damaged = (WHOLE[:at] + junk + WHOLE[at + len(junk) :])[: len(WHOLE)]
    if damaged != WHOLE:
        check_damage_is_noticed_and_never_served(file, damaged)


def test_a_file_cut_short_while_it_is_open(file):
    file.write_bytes(WHOLE)
    with closing(Table(str(file))) as table, pytest.raises(DamagedIndexError):
        file.write_bytes(WHOLE[:30])
        table.check()


def test_a_missing_file(tmp_path):
    with pytest.raises(DamagedIndexError, match="is missing"):
        Table(str(tmp_path / "gone"))
