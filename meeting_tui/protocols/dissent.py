"""Finds who dissents, in their own words, where no vote says so."""

from collections.abc import Collection

from meeting_tui.common.text import overlap
from meeting_tui.protocols.floor import Floor
from meeting_tui.protocols.listening import negated, restates, side_taken, signs
from meeting_tui.protocols.tracing import Sources
from meeting_tui.record.minutes import Point
from meeting_tui.record.parts import YOU, Turn


def rival_proposals(
    floor: Floor, sources: Sources, advice: Point | None, case_against: Turn | None
) -> dict[str, Point]:
    """By seat, the words in which it urged the opposite, whether or not the host noticed."""
    if advice is None:
        return {}
    setup = floor.state.setup
    # A seat may come round, so only its last side counts. A case made on request is no side.
    sides = {
        quote.seat: (side, quote)
        for quote in sources.quotes
        if quote.seat and quote.seat != YOU and not (case_against and case_against.id in quote.turns)
        if (side := side_taken(quote.text, advice.text, setup.lang, setup.topic))
    }
    rivals = {seat: quote for seat, (side, quote) in sides.items() if side == "against"}
    # If the turn that gave the advice reads as against it, the advice is too involved for this reading.
    return {} if any(quote.turns == advice.turns[:1] for quote in rivals.values()) else rivals


def stated_objections(
    floor: Floor, sources: Sources, named: Collection[str], advice: Point | None
) -> dict[str, Point]:
    """By seat that the host names as opposed, its latest objection, if it made one."""
    lang, advised = floor.state.setup.lang, advice.text if advice else ""

    def shares_its_denial(text: str) -> bool:
        """Against "do not raise it", "I would not raise it" sounds like an objection and is none."""
        return negated(advised, lang) and negated(text, lang) and overlap(advised, text) >= 0.5

    return {
        quote.seat: quote
        for quote in sources.quotes
        if quote.seat
        and quote.seat in named
        and signs(lang, "objection").search(quote.text)
        and not restates(advised, quote.text, lang)
        and not shares_its_denial(quote.text)
        and not (advice and sources.backs(quote.turns[0], advice))
    }
