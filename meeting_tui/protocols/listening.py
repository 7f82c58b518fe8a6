"""What code can tell from a speech without asking a model: whom it is aimed at, and whether it is new."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

from meeting_tui.common.catalogue import words
from meeting_tui.common.text import overlap, question_in, sentences, terms
from meeting_tui.record.minutes import Point
from meeting_tui.record.parts import HOST, YOU, Seat, Turn, TurnKind

SAME = 0.85
"""The share of a text's terms that another must hold to say the same thing."""


@cache
def signs(lang: str, name: str) -> re.Pattern[str]:
    """The wordings, in this language, that show an objection, an agreement, an assumption and so on."""
    return re.compile(words(lang, f"signs.{name}"), re.IGNORECASE)


def speeches(turns: Iterable[Turn]) -> list[Turn]:
    return [turn for turn in turns if turn.seat not in (HOST, YOU) and turn.kind != "aside"]


def verbatim(turn: Turn) -> Point:
    return Point(text=turn.text, turns=(turn.id,), seat=turn.seat)


def clauses(text: str) -> list[str]:
    return re.split("[,;，；]", text)


def is_question(sentence: str) -> bool:
    return sentence.rstrip().endswith(("?", "？"))


def addressed(text: str, seats: Iterable[Seat], lang: str) -> str | None:
    """The first seat that the text names. "Data shows" names nobody; "I doubt Data's figure" does."""
    found = []
    for seat in seats:
        name = f"(?:{re.escape(seat.name)}|{re.escape(seat.plate)})"
        if match := re.search(words(lang, "signs.named", name=name), text):
            found.append((match.start(), seat.id))
    return min(found)[1] if found else None


def classify(
    text: str, others: Sequence[Seat], lang: str, answering: str | None
) -> tuple[TurnKind, str | None]:
    """A speech's kind, and its target."""
    named = addressed(text, others, lang)
    target = named or answering
    opening = sentences(text)[0]
    disputes = signs(lang, "dispute").search(text) or (named and signs(lang, "objection").search(text))
    if disputes and target and target != YOU:
        return "challenge", target
    if signs(lang, "agreement").search(opening) and not signs(lang, "objection").search(text):
        return "consensus", target
    return "speak", target


def action(proposal: str, lang: str) -> str:
    """A proposal without its run-up, so that a word limit leaves the part that matters."""
    bare = signs(lang, "lead_in").sub("", proposal)
    return bare[:1].upper() + bare[1:] if bare else proposal


def negated(text: str, lang: str) -> bool:
    return bool(signs(lang, "negation").search(text))


def restates(text: str, other: str, lang: str) -> bool:
    """A denial uses the words of what it denies, and restates nothing."""
    return negated(text, lang) == negated(other, lang) and overlap(text, other) >= SAME


def denies(text: str, claim: str, lang: str) -> bool:
    return any(
        negated(s, lang) != negated(claim, lang) and overlap(claim, s) >= SAME for s in sentences(text)
    )


def holds_back(text: str, lang: str) -> bool:
    """Whether it is for leaving things as they are: "do not raise it" is, and "do not wait" is not."""
    return negated(text, lang) != bool(signs(lang, "standing_pat").search(text))


def urged(sentence: str, lang: str) -> str | None:
    """The proposal that the speaker stands behind. "Whether we should raise it" only mentions one."""
    if is_question(sentence):
        return None
    for clause in clauses(sentence):
        found = signs(lang, "proposal").search(clause)
        if found and not signs(lang, "distance").search(clause[: found.start()]):
            return found[0]
    return None


def side_taken(sentence: str, advice: str, lang: str, topic: str = "") -> Literal["for", "against"] | None:
    """Against "do not raise it", "I would raise it" is dissent with no word of objection in it.

    A proposal on another matter, or to look into this one, takes no side.
    """
    proposal = urged(sentence, lang)
    if not proposal or signs(lang, "inquiry").search(proposal):
        return None
    # "Keep the price" has too few words of "raise it to 15", but it turns down what the user asked about.
    turned_down = topic and holds_back(advice, lang) and overlap(question_in(topic), proposal) >= SAME
    if not turned_down and len({*terms(proposal)} & {*terms(advice)}) < 2:
        return None
    return "for" if holds_back(proposal, lang) == holds_back(advice, lang) else "against"


def novelty(text: str, turns: Iterable[Turn]) -> float:
    """From 0, all said before, to 1."""
    return 1 - overlap(text, (turn.text for turn in turns))


def open_challenges(turns: Sequence[Turn]) -> dict[str, Turn]:
    """By seat, the latest challenge that it has not spoken since."""
    unanswered: dict[str, Turn] = {}
    for turn in turns:
        unanswered.pop(turn.seat, None)
        if turn.kind == "challenge" and turn.target:
            unanswered[turn.target] = turn
    return unanswered
