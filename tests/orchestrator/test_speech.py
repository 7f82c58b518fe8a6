import pytest

from meeting_tui.orchestrator.speech import Tidier, within, without_echoes
from meeting_tui.record import events as ev
from tests.support.harness import ROLES, hold

SPEECH = "Runway is nine months. A split costs two of them."


def tidier(lang="en"):
    return Tidier(lang, ["Finance Lead", "Finance", "财务"], ["SRE", "Host", "The user", "运维"])


@pytest.mark.parametrize(
    "raw",
    [
        SPEECH,
        f"Finance Lead: {SPEECH}",
        f"**Finance:** {SPEECH}",
        f"[Finance]\n> {SPEECH}",
        f'The Finance Lead should say: "{SPEECH}"',
        f"Your answer should be clear. Here is my response:\n\n{SPEECH}",
        f"Finance Lead\n\nYour first position was: {SPEECH}",
        f"With 70 words or less, and no introduction:\n\n{SPEECH}",
        f"The question: safe to merge?\n\n{SPEECH}",
        f"The question is asking about the safety of a change. {SPEECH}",
        f"The answer:\n\n{SPEECH}",
        f"You are the Finance Lead. {SPEECH}",
        f"I am the Finance Lead. {SPEECH}",
        f"The Finance Lead's task:\n\n{SPEECH}",
        f"You speak first.\n\n{SPEECH}",
        f"Thank you, SRE. {SPEECH}",
        "As the Finance Lead, runway is nine months. A split costs two of them.",
        '"As the Finance Lead, runway is nine months. A split costs two of them."',
        f"# My view\n\n{SPEECH}",
        f"{SPEECH}\n\nSRE: I agree with all of that.",
        f"{SPEECH}\n\n[Host]\n> The vote is over.",
        f"{SPEECH}\n# Your task\nSay more.",
    ],
)
def test_only_the_seats_own_words_are_kept(raw):
    assert tidier().whole(raw, cut_off=False) == SPEECH


@pytest.mark.parametrize(
    ("raw", "kept"),
    [
        (f"{SPEECH} And if we", SPEECH),
        (f"{SPEECH}\n\n1.", SPEECH),
        ("One sentence that never", "One sentence that never…"),
        ("It costs $4.50 a seat, e.g. at Acme. Then", "It costs $4.50 a seat, e.g. at Acme."),
    ],
)
def test_a_speech_that_ran_into_the_limit_ends_at_its_last_whole_sentence(raw, kept):
    assert tidier().whole(raw, cut_off=True) == kept


def test_chinese_is_tidied_too():
    said = tidier("zh").whole(
        "财务：作为财务负责人，现金只够九个月。拆分要花两个月。而且\n运维：同意。", cut_off=True
    )
    assert said == "现金只够九个月。拆分要花两个月。"
    assert without_echoes(said, "大家都知道现金只够九个月", "zh") == "拆分要花两个月。"
    assert tidier("zh").whole(f"我是财务。{said}", cut_off=False) == said
    assert within(said, 6) == "现金只够九个月。"


def test_a_stream_never_shows_its_preamble():
    stream, raw = tidier(), f"The Finance Lead should say: {SPEECH} So wait."
    assert "".join(stream.more(char) for char in raw) == f"{SPEECH} So wait."


async def test_an_echo_is_withdrawn_and_asked_for_once_more():
    replies = ["Hiring takes a quarter. Nobody is free before then.", SPEECH]

    def script(call):
        if call.key.startswith("talk/"):
            return SPEECH if call.key.startswith("talk/0") else replies.pop()
        return None

    held = await hold(script, roles=ROLES, turns=2)
    assert held.state.turns[2].text == "Hiring takes a quarter. Nobody is free before then."
    assert sum(isinstance(entry.event, ev.Retrying) for entry in held.meeting.entries) == 1
    assert held.state.usage_by_step[held.state.turns[2].id].calls == 2


async def test_a_position_in_the_questions_words_and_its_denial_are_no_echoes():
    said = {
        "0": "We should split the monolith this quarter. Deploys take four hours today.",
        "1": "We should not split the monolith this quarter. Deploys do not take four hours today.",
    }
    held = await hold(
        lambda call: None if call.schema else said.get(call.key.split("/")[1]), roles=ROLES, turns=3
    )
    assert [turn.text for turn in held.state.turns[1:3]] == list(said.values())
