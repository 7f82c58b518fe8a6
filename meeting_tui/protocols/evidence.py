"""Which facts of a seat's private papers the room has heard. Code tells by the words, at the cost of no call.

A group that holds different facts decides well only if they are said aloud, and still in view when it votes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from meeting_tui.common.text import count_words, one_line, sentences, terms
from meeting_tui.protocols.figures import figures
from meeting_tui.protocols.floor import Floor
from meeting_tui.protocols.listening import negated, speeches
from meeting_tui.protocols.paper_kinds import is_prose
from meeting_tui.record.state import State
from meeting_tui.record.view import View

TOLD = 0.6
"""The share of a fact's terms, besides the question's, that must have been said."""
NOTE_FACTS, NOTE_WORDS = 6, 150
"""Prose of up to this length is notes, all of which matter. From any other paper the seat must choose."""
MOST_RECALLED = 12


@dataclass(frozen=True)
class _Fact:
    text: str
    news: frozenset[str]
    """Its terms that the question does not have."""

    def share_in(self, said: set[str]) -> float:
        return len(self.news & said) / len(self.news)


def _facts(state: State, seat: str) -> Iterator[_Fact]:
    known = set(terms(" ".join([state.setup.topic, *(option.title for option in state.options)])))
    for paper in state.papers_for(seat):
        for sentence in sentences(paper.text):
            if len(own := frozenset(terms(sentence))) > 1:
                yield _Fact(one_line(sentence), own - known or own)


def _spoken(state: State, seat: str) -> str:
    return "\n".join(turn.text for turn in speeches(state.turns) if turn.seat == seat)


def _notes(state: State, seat: str) -> list[_Fact]:
    papers = state.papers_for(seat)
    # A word has fewer than twenty characters, so a long paper need not be read to its end.
    words = sum(count_words(paper.text[: 20 * NOTE_WORDS]) for paper in papers)
    facts = list(_facts(state, seat)) if all(map(is_prose, papers)) and words <= NOTE_WORDS else []
    return facts if len(facts) <= NOTE_FACTS else []


def untold(state: State, seat: str) -> list[str]:
    """What the seat has still to tell from its notes, or told without its figures."""
    said = _spoken(state, seat)
    heard, given = set(terms(said)), figures(said, state.setup.topic)
    return [f.text for f in _notes(state, seat) if f.share_in(heard) < TOLD or figures(f.text) - given]


def _told(state: State, seat: str) -> list[str]:
    """The seat's own sentences that give a fact of its papers, neither denied nor with another figure."""
    lang, found = state.setup.lang, dict[str, None]()
    said = {one_line(line): set(terms(line)) for line in sentences(_spoken(state, seat))}
    known = figures(state.setup.topic, *(paper.text for paper in state.papers_for(seat)))
    for fact in _facts(state, seat) if said else ():
        near = [line for line, used in said.items() if fact.share_in(used) >= 0.5]
        true = [s for s in near if negated(s, lang) == negated(fact.text, lang) and figures(s) <= known]
        if true:
            # Of two that hold as much of the fact, the shorter has less of the seat's own in it.
            found[max(true, key=lambda line: (fact.share_in(said[line]), -len(line)))] = None
    return list(found)


def ask_for_the_facts(floor: Floor, seat: str, again: bool = False) -> str:
    """Notes are put in front of the seat, or it would say that they answer the question."""
    if facts := untold(floor.state, seat):
        key = "floor.untold" if again else "floor.notes_due"
        return floor.prompt(key, facts=floor.quoted("", "\n".join(facts)))
    return floor.prompt("floor.papers_due")


def unswayed(view: View) -> View:
    """The view without the seats' speeches, which a small model would repeat in place of its own facts."""
    spoken = {turn.id for turn in speeches(view.turns)}
    return replace(view, turns=tuple(turn for turn in view.turns if turn.id not in spoken))


def with_the_facts(floor: Floor, instruction: str) -> str:
    """A ballot's instruction, and then the facts that were told, which opinions would have buried.

    Only spoken words are recalled, so what was not said stays private.
    """
    in_turn = chain.from_iterable(zip_longest(*(_told(floor.state, seat.id) for seat in floor.state.formal)))
    facts = list(dict.fromkeys(filter(None, in_turn)))[:MOST_RECALLED]
    if not facts:
        return instruction
    return floor.prompt("floor.facts_told", facts=floor.quoted("", "\n".join(facts)), instruction=instruction)
