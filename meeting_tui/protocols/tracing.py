"""Ties each line of the minutes to the turns that it rests on, so they cannot say what nobody said."""

import re
from collections.abc import Iterable, Sequence

from meeting_tui.common.text import overlap, sentences, terms
from meeting_tui.protocols.figures import figures
from meeting_tui.protocols.listening import negated, restates, side_taken, signs
from meeting_tui.record.minutes import Point
from meeting_tui.record.parts import YOU
from meeting_tui.record.setup import Setup

SUPPORTED = 0.35
"""The share of a line's terms that the cited sentences must hold. Paraphrase passes; invention does not."""
NEAR = 0.2
MOST_CITED = 4
TOPIC_WEIGHT = 0.4
"""Every speech uses the question's own words, so they are weak evidence of who said what."""
# A small number may be the writer's own count, or a word in the source.
_LONG_FIGURE = re.compile(r"\d{2,}")
_QUOTED = re.compile(r'["“]([^"“”]+?)[.]?["”]')


class Sources:
    def __init__(self, said: Iterable[Point], setup: Setup) -> None:
        self.quotes = [
            point.model_copy(update={"text": sentence.strip()})
            for point in said
            for sentence in sentences(point.text)
            if sentence.strip()
        ]
        """Every sentence that was said, in its speaker's own words."""
        given = ((quote, signs(setup.lang, "reason_given").search(quote.text)) for quote in self.quotes)
        self._reasons = [
            quote.model_copy(update={"text": found["reason"]}) for quote, found in given if found
        ]
        """In "do not raise it, as churn would grow", the reason is no denial."""
        self._topic = set(terms(setup.topic))
        self._lang = setup.lang
        self._figures = figures(setup.topic, *(quote.text for quote in self.quotes))

    def trace(self, text: str, further: Sequence[Point] = ()) -> Point | None:
        """The text with the fewest turns that cover it, or None if the meeting does not bear it out."""
        wanted = set(terms(text))
        if not wanted or not figures(text) <= self._figures:
            return None
        # "Raise the price" is no source for "do not raise the price", so a source must agree.
        denies = negated(text, self._lang)
        among = [quote for quote in (*self.quotes, *further) if negated(quote.text, self._lang) == denies]
        held = [set(terms(quote.text)) for quote in among]
        uncovered, cited = set(wanted), list[str]()
        for _ in range(MOST_CITED if among else 0):
            gain, best = max((self._weight(own & uncovered), -at) for at, own in enumerate(held))
            if gain <= (1.5 if cited else 0):
                break
            cited += among[-best].turns
            uncovered -= held[-best]
        if 1 - self._weight(uncovered) / self._weight(wanted) < SUPPORTED:
            return None
        return Point(text=text, turns=tuple(dict.fromkeys(cited)))

    def nearest(self, text: str) -> Point | None:
        """The sentence of a seat's that comes nearest to the text, if any comes near."""
        denies = negated(text, self._lang)
        alike = [q for q in self.quotes if q.seat != YOU and negated(q.text, self._lang) == denies]
        best = max(alike, key=lambda quote: overlap(text, quote.text), default=None)
        return best if best and overlap(text, best.text) >= NEAR else None

    def backs(self, turn: str, advice: Point) -> bool:
        """Whether the turn gives the advice itself, and raises no "but"."""
        said, lang = [quote.text for quote in self.quotes if turn in quote.turns], self._lang
        concedes = any(signs(lang, "contrast").search(text) for text in said)
        gives = turn in advice.turns[:1] or any(
            restates(advice.text, text, lang) or side_taken(text, advice.text, lang) == "for" for text in said
        )
        return gives and not concedes

    def _weight(self, found: set[str]) -> float:
        return len(found - self._topic) + TOPIC_WEIGHT * len(found & self._topic)

    def trace_all(self, texts: Iterable[str], besides: Iterable[Point | None] = ()) -> tuple[Point, ...]:
        """Those that are borne out, and that do not repeat each other or the points besides."""
        before = [point.text for point in besides if point]
        kept: list[Point] = []
        for text in texts:
            point = self.trace(text, self._reasons)
            if point and not any(restates(text, other, self._lang) for other in before):
                kept.append(point)
                before.append(text)
        return tuple(kept)


def without_inventions(digest: str, read: Sequence[str]) -> str:
    """A digest without the sentences that give a figure or a quoted name which its sources lack."""

    def sourced(sentence: str) -> bool:
        specifics = [*_LONG_FIGURE.findall(sentence), *_QUOTED.findall(sentence)]
        return all(any(specific.casefold() in text for text in folded) for specific in specifics)

    folded = [text.casefold().replace(",", "") for text in read]
    return "".join(s for s in sentences(digest) if sourced(s.replace(",", ""))).strip()
