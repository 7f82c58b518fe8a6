import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meeting_tui.common.decoding import decode, is_binary, read_text
from meeting_tui.common.errors import BadInput

CHINESE = [
    "财务 总监",
    "预算",
    'name = "张伟"\n',
    "使用API的成本是 300 元。\n",
    "A轮融资",
    "價格與預算會議記錄",
]
WESTERN = [
    "café",
    "Price: €40 – “final”\n",
    "It’s Müller’s Größe",
    "réélu à l’été",
    "São João, ação e informações",
    "£5 ± 2°C",
    "“Éa” naïve",
    "don’t",
]


@pytest.mark.parametrize("text", CHINESE + WESTERN)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "gb18030"])
def test_a_byte_order_mark_settles_the_encoding(text, encoding):
    data = ("\ufeff" + text).encode(encoding)
    assert decode(data) == text
    assert not is_binary(data)


@pytest.mark.parametrize("text", ["a = 1\n", "预算是一百万元。\n下一步\n", "统一\n", "Größe: 5\n"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_known_without_a_mark(text, encoding):
    assert decode(text.encode(encoding)) == text
    assert not is_binary(text.encode(encoding))


@pytest.mark.parametrize("padding", ["", " "], ids=["even", "odd"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_stray_zero_byte_does_not_turn_text_into_chinese(padding, encoding):
    text = f"The café pays 49 a month, and would leave at 79.{padding}\0\nAsk the owner first.\n"
    assert decode(text.encode(encoding)) == text
    assert not is_binary(text.encode(encoding))


@pytest.mark.parametrize(
    ("text", "encoding"), [(t, "gbk") for t in CHINESE] + [(t, "cp1252") for t in WESTERN]
)
@pytest.mark.parametrize("preamble", ["", "plain\n" * 9000], ids=["alone", "late"])
def test_a_few_words_are_enough_to_tell_gbk_from_windows_1252(text, encoding, preamble):
    assert decode((preamble + text).encode(encoding)) == preamble + text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Бюджет на следующий год утверждён советом директоров без изменений.\n", "cp1251"),
        ("来年度の予算は取締役会で承認されました。価格については再検討します。\n", "shift_jis"),
        ("明年的預算已經由董事會通過，我們需要重新討論價格的問題。\n", "big5"),
    ],
)
def test_other_encodings_are_guessed_from_longer_text(text, encoding):
    assert decode((text * 9).encode(encoding)) == text * 9


def test_line_ends_become_line_feeds():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


def test_utf8_cut_inside_a_character_is_still_utf8():
    assert decode("预算是一百万".encode()[:-1]) == "预算是一百\ufffd"


@given(st.binary(max_size=60))
def test_any_bytes_become_text(data):
    assert "\r" not in decode(data)


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", b"\0" * 64, b"\1\0\2\0" * 9, random.Random(1).randbytes(900)],
)
def test_binaries_are_not_text(data):
    assert is_binary(data)


def test_a_coloured_log_is_text():
    assert not is_binary(b"\x1b[31mfailed\x1b[0m\n" * 20)


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match=r"gone\.toml"):
        read_text(tmp_path / "gone.toml")
