"""What a seat remembers of one meeting: a line of Markdown that can be shortened, edited and traced.

- 2026-03-02 | Move? | I backed “Move” | I argued: “…” | The room chose “Stay” <!-- meeting:ID 1f3a9c0e -->

The comment names the meeting and carries a checksum of the words. A line whose words no longer match has been
edited by hand, and is never rewritten.
"""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from meeting_tui.common.catalogue import words
from meeting_tui.common.text import count_words, limit_words, one_line, sentences
from meeting_tui.record.parts import ABSTAIN
from meeting_tui.record.state import State
from meeting_tui.roles.names import fingerprint
from meeting_tui.roles.scrubbing import scrub
from meeting_tui.roles.vocabulary import subject

_TAG = re.compile(r"\s*<!-- meeting:(\S+)(?: (\w+))? -->")
_BAR = " | "


@dataclass(frozen=True)
class Memory:
    meeting: str
    text: str
    edited: bool = False

    @classmethod
    def read(cls, line: str) -> "Memory | None":
        tag = _TAG.search(line)
        if not tag:
            return None
        text = _TAG.sub("", line).strip().removeprefix("- ")
        return cls(tag[1], text, edited=tag[2] != _checksum(text))

    @property
    def line(self) -> str:
        checksum = "edited" if self.edited else _checksum(self.text)
        return f"- {self.text} <!-- meeting:{self.meeting} {checksum} -->"

    @property
    def about(self) -> str:
        """The question and whatever is quoted, without the phrases that every entry has."""
        if self.edited:
            return self.text
        _, question, *rest = self.text.split(_BAR)
        return " ".join((question, *re.findall("“(.*?)”", " ".join(rest))))

    def shortened(self, question_words: int, *, stance: bool) -> "Memory":
        """Without the argument. The question and the outcome always stay."""
        if self.edited:
            return self
        day, question, *held, outcome = self.text.split(_BAR)
        fields = (day, _question(question, question_words), *(held[:1] if stance else ()), outcome)
        return replace(self, text=_BAR.join(fields))


def _checksum(text: str) -> str:
    return f"{fingerprint(text):08x}"


def _brief(text: str, most: int) -> str:
    """Safe to store, and unable to pose as another field, line or meeting."""
    plain = one_line(scrub(text)).translate(str.maketrans("|“”", '/""'))
    return limit_words(plain.replace("<!--", "<!-").replace("-->", "->"), most)[: most * 12].strip()


def _question(topic: str, most: int) -> str:
    """A long brief tends to give its background first, so what it asks is kept ahead of that."""
    asked = [
        part.strip() for part in sentences(topic) if part.rstrip().endswith(("?", "？")) and subject(part)
    ]
    opening = limit_words(topic, most)
    if not asked or asked[-1] in opening:
        return opening
    room = most - count_words(asked[-1])
    return f"{limit_words(topic, room)} {asked[-1]}" if room > 5 else limit_words(asked[-1], most)


def _stance(state: State, seat: str) -> list[str]:
    say = partial(words, state.setup.lang)
    stance, argument = "", ""
    for poll in state.polls:
        ballot = poll.ballot_of(seat)
        if not ballot or ballot.cast_by == "ambient":
            continue
        # A vote that the user set is not the seat's judgment.
        if choice := ballot.choice if ballot.cast_by == "model" else ballot.model_choice:
            title = _brief(poll.title_of(choice), 10)
            stance = say("roles.abstained") if choice == ABSTAIN else say("roles.backed", title=title)
            argument = ballot.reason
    if not stance:
        said = [
            turn.text for turn in state.turns if turn.seat == seat and turn.kind not in ("aside", "control")
        ]
        argument = said[-1] if said else ""
    # Any seat may have repeated what another read in private, so nobody's words are kept.
    if state.has_private_papers:
        argument = ""
    argued = [say("roles.argued", text=gist)] if (gist := _brief(argument, 25)) else []
    return [stance, *argued] if stance else argued or [say("roles.took_part")]


def _outcome(state: State) -> str:
    say = partial(words, state.setup.lang)
    polled = (option for poll in state.polls for option in poll.choices)
    titles = {option.id: option.title for option in (*polled, *state.options)}
    decision = state.outcome.decision if state.outcome else None
    if decision in titles:
        outcome = say("roles.room_chose", title=_brief(titles[decision], 10))
    else:
        outcome = say(f"roles.status_{state.status}")
    if state.user_decision and state.user_decision.choice in titles:
        title = _brief(titles[state.user_decision.choice], 10)
        return say("roles.user_chose", outcome=outcome, title=title)
    return outcome


def memory_of(state: State, seat: str) -> Memory:
    day = date.fromtimestamp(state.convened.at).isoformat()
    question = _brief(_question(one_line(scrub(state.setup.topic)), 30), 32)
    fields = (day, question or "?", *_stance(state, seat), _outcome(state))
    return Memory(state.id, _BAR.join(fields))
