"""Text from bytes, as people's editors and shells save them."""

import codecs
import re
from pathlib import Path

from meeting_tui.common.errors import BadInput

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_SAMPLE = 16_384
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_NOT_TEXT = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f\ufffd]")
_UNFAMILIAR = re.compile(r"[\u0530-\u1fff\ua000-\ufeff]")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_HAN_IN_A_WORD = re.compile(r"[A-Za-z][\u4e00-\u9fff](?![\u4e00-\u9fff])")
_NEVER_TYPED = re.compile(r"[\ue000-\uf8ff]")
_LONE_LETTER = re.compile(rb"(?<![\x80-\xff])[\x80-\xff]{1,3}(?![\x80-\xff])")


def decode(data: bytes) -> str:
    """The text with plain line feeds and no byte-order mark. It never fails, whatever the bytes."""
    text = data.decode(_encoding(data), "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path | str) -> str:
    try:
        return decode(Path(path).read_bytes())
    except OSError as error:
        raise BadInput(
            f"Cannot read {path} ({error.strerror}); check the path and its permissions."
        ) from None


def is_binary(data: bytes) -> bool:
    """Whether the first bytes of a file show that it is not text."""
    head = data[:_SAMPLE]
    encoding = _declared(head) or _unmarked_utf16(head) or "latin-1"
    text = head.decode(encoding, "ignore")
    return len(_NOT_TEXT.findall(text)) > 1 + len(text) / 50


def _encoding(data: bytes) -> str:
    known = _declared(data) or _unmarked_utf16(data[:_SAMPLE])
    if known:
        return known
    first = _NOT_ASCII.search(data)
    if first is None or _is_mostly_utf8(data):
        return "utf-8"
    start = max(0, first.start() - 200)
    return _legacy(data[start : start + _SAMPLE])


def _declared(data: bytes) -> str | None:
    return next((name for mark, name in _MARKS if data.startswith(mark)), None)


def _unmarked_utf16(head: bytes) -> str | None:
    """Zero bytes in text are a sign of UTF-16, and its spaces and line ends show the byte order."""
    # Pairs of ASCII letters spell Chinese in UTF-16, so a stray zero in otherwise sound text is no sign.
    flaws = len(_NOT_TEXT.findall(head.decode("utf-8", "replace")))
    if b"\0" not in head or flaws < len(head) / 20:
        return None
    readings = {
        name: head.decode(name, "replace").removesuffix("\ufffd") for name in ("utf-16-le", "utf-16-be")
    }
    plausible = {
        name: (text.count("\n") + text.count(" "), sum(map(str.isascii, text)))
        for name, text in readings.items()
        if any(map(str.isascii, text))
        and not _NOT_TEXT.search(text)
        and len(_UNFAMILIAR.findall(text)) < len(text) / 10
    }
    return max(plausible, key=plausible.__getitem__, default=None)


def _is_mostly_utf8(data: bytes) -> bool:
    """A file that was cut inside a character, or has a stray byte, is still UTF-8."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    return whole >= 3 * broken


def _legacy(sample: bytes) -> str:
    """GBK or Windows-1252 where they fit, since a statistical guess is poor on a few words."""
    if _is_chinese(sample):
        return "gb18030"
    lone = sum(map(len, _LONE_LETTER.findall(sample)))
    if lone >= 0.8 * len(_NOT_ASCII.findall(sample)) and _is_western(sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    guess = from_bytes(sample.rpartition(b"\n")[0] if len(sample) == _SAMPLE else sample).best()
    return guess.encoding if guess and guess.encoding != "ascii" else "cp1252"


def _is_western(sample: bytes) -> bool:
    return "\ufffd" not in sample.decode("cp1252", "replace")


def _is_chinese(sample: bytes) -> bool:
    """Other encodings can be valid GBK too, but then spell rare characters, or lone ones inside words."""
    try:
        text = codecs.getincrementaldecoder("gb18030")().decode(sample, final=len(sample) < _SAMPLE)
    except UnicodeDecodeError:
        return False
    han = _HAN.findall(text)
    if len(_HAN_IN_A_WORD.findall(text)) == len(han):
        return False
    everyday = sum(map(_is_everyday, han))
    return everyday >= 0.85 * len(han) and len(_NEVER_TYPED.findall(text)) <= len(han) / 20


def _is_everyday(char: str) -> bool:
    """In GB2312, or among the frequent characters with which Big5 begins."""
    return bool(char.encode("gb2312", "ignore")) or b"" < char.encode("big5", "ignore") < b"\xc6\xa1"
