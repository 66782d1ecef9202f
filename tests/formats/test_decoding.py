import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.decoding import text_of

FRENCH = "# Café menu\n\nThe café’s résumé costs €5 – naïve Größe.\n"
JAPANESE = "# 設定\n\n設定ファイルを編集します。\n"
SAVED = {
    "cp1252": (FRENCH, "cp1252"),
    "cp1252, far into the page": ("Plain words. " * 30_000 + FRENCH, "cp1252"),
    "shift jis": (JAPANESE, "shift_jis"),
    "gbk": ("# 配置\n\n编辑配置文件，然后重新启动服务。\n", "gbk"),
    "cp1251": ("# Настройка\n\nОткройте файл настроек и измените порт.\n", "cp1251"),
    "utf-8 with a mark": (FRENCH, "utf-8-sig"),
    "utf-16": (JAPANESE, "utf-16"),
    "utf-16 of one letter": ("a", "utf-16"),
    "utf-32": (FRENCH, "utf-32"),
    "latin-1, as browsers read it": ('<meta charset="iso-8859-1">café’s “€5”', "cp1252"),
    "shift jis, as browsers read it": ('<meta charset="Shift_JIS">手順①を実行', "cp932"),
}


@pytest.mark.parametrize(("text", "encoding"), SAVED.values(), ids=SAVED)
def test_a_page_is_read_as_it_was_saved(text, encoding):
    assert text_of(Original(text.encode(encoding))) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_exact_whatever_the_server_says(text):
    assert text_of(Original(text.encode(), charset="iso-8859-1")) == text


def test_the_server_decides_what_a_guess_cannot():
    assert text_of(Original("мир".encode("koi8-r"), charset="koi8-r")) == "мир"
    assert text_of(Original(FRENCH.encode("cp1252"), charset="no-such-name")) == FRENCH


def test_a_stray_byte_costs_only_itself():
    assert text_of(Original(b"a\0b")) == "ab"
    assert text_of(Original(JAPANESE.encode() + b"\x92")) == JAPANESE + "\ufffd"


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\0", gzip.compress(b"a" * 99), random.Random(1).randbytes(999), b"\0\1\2a" * 99],
    ids=["png", "gzip", "noise", "controls"],
)
def test_binary_is_refused(data):
    with pytest.raises(ValueError, match="binary"):
        text_of(Original(data, charset="utf-8"))
