"""Turns what a model wrote into a speech. It only ever removes: no word is put in a seat's mouth."""

import re
from collections.abc import Sequence

from meeting_tui.common.catalogue import words
from meeting_tui.common.text import count_words, is_finished, limit_words, overlap, sentences, terms
from meeting_tui.protocols.listening import negated, signs

ECHO = 0.6
"""A sentence is an echo when this share of its runs of three terms has been heard."""
_SETTLED = 48
"""After this many characters, a stream's opening is either a speech or known not to be."""


def _either(names: Sequence[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


def _label(names: Sequence[str]) -> str:
    either = _either(names)
    return rf"[ \t>*#]*(?:\[[^\]\n]{{1,40}}\][ \t]*(?:[:：]|$)|(?:The )?(?:{either})\**[ \t]*(?:[:：]\**|$))"


class Tidier:
    def __init__(self, lang: str, own: Sequence[str], others: Sequence[str]) -> None:
        """``own`` are the speaker's names, and ``others`` everyone else's."""
        self._openers = (
            re.compile(rf"\A{_label(own)}[\s>]*", re.IGNORECASE | re.MULTILINE),
            re.compile(r"\A(?:#+ [^\n]*\n+|[\s>]+)"),
            re.compile(rf'\A["“](?={signs(lang, "stock_opener").pattern.removeprefix("^")})', re.IGNORECASE),
            re.compile(words(lang, "signs.own_name", name=_either(own))),
            signs(lang, "stage_direction"),
            signs(lang, "stock_opener"),
        )
        self._next_speaker = re.compile(rf"\n(?:{_label([*own, *others])}|#+ )", re.MULTILINE)
        self._raw = ""
        self._shown = 0

    def more(self, delta: str) -> str:
        """What to show of a stream. Its first few words are held back, in case they are a preamble."""
        self._raw += delta
        if self._shown:
            return delta
        opened = self._open(self._raw)
        if len(opened) < _SETTLED and len(sentences(opened)) < 2:
            return ""
        self._shown = len(opened)
        return opened

    def restart(self) -> None:
        self._raw, self._shown = "", 0

    def _open(self, text: str) -> str:
        opened = text
        for _ in range(3):
            for opener in self._openers:
                opened = opener.sub("", opened, count=1)
        first_word = opened.split(" ", 1)[0]
        return opened[:1].upper() + opened[1:] if opened != text and first_word.islower() else opened

    def whole(self, text: str, cut_off: bool) -> str:
        """The speaker's own part, without preamble or an unfinished last sentence."""
        own = self._next_speaker.split(self._open(text))[0]
        own = re.sub(r"^> ?", "", own, flags=re.MULTILINE).strip()
        if own.startswith(('"', "“")) and not re.search('["“”]', own[1:-1]):
            own = own[1:]
        if not re.search('["“”]', own[:-1]):
            own = own.rstrip('"”')
        parts = sentences(own)
        while cut_off and len(parts) > 1 and (not is_finished(parts[-1]) or count_words(parts[-1]) < 2):
            parts.pop()
        kept = "".join(parts).strip()
        return kept + "…" if cut_off and kept and not is_finished(kept) else kept


def without_echoes(speech: str, heard: str, lang: str) -> str:
    """The sentences that repeat neither what was heard nor each other. To deny a thing is not to echo it."""
    said: dict[bool, list[str]] = {True: [], False: []}
    for sentence in sentences(heard):
        said[negated(sentence, lang)].append(sentence)
    kept = ""
    for sentence in sentences(speech):
        alike, length = said[negated(sentence, lang)], len(terms(sentence))
        if length < 2 or overlap(sentence, alike, min(3, length)) < ECHO:
            kept += sentence
            alike.append(sentence)
    return kept.strip()


def within(speech: str, most_words: int) -> str:
    """The speech up to the limit, and not ending on a sentence that only announces a list."""
    parts = sentences(limit_words(speech, most_words))
    while len(parts) > 1 and parts[-1].rstrip().endswith((":", "：")):
        parts.pop()
    return "".join(parts).strip()
