from itertools import count

import pytest

from meeting_tui.protocols.listening import side_taken, speeches
from tests.support.harness import FAIL, ROLES, hold

POINTS = dict(
    zip(
        ROLES,
        ("Seams decide.", "Pagers multiply.", "Runway shrinks.", "Users wait.", "Tokens leak."),
        strict=True,
    )
)


def talk(said=None, points=POINTS, **forms):
    """A script in which each speech is new, unless ``said`` gives it by its slot."""
    numbers = count()

    def script(call):
        if call.key.startswith("note/") and "point" in call.keys:
            return {"position": call.seat, "point": points.get(call.seat, "")}
        if call.schema:
            return forms.get(call.key.split("/")[-1])
        n, slot = next(numbers), call.key.split("/")[1]
        return (said or {}).get(slot, f"Alpha{n} beta{n} gamma{n}. Delta{n} epsilon{n} zeta{n}.")

    return script


def order(held):
    return [turn.seat for turn in speeches(held.state.turns) if turn.id.startswith("talk/")]


async def test_first_positions_are_taken_without_hearing_anyone():
    held = await hold(talk({"0": "Marzipan comes first. Nougat follows later."}), roles=ROLES)
    notes = held.model.asked("note/")
    assert len(notes) == 5 and all("Marzipan" not in call.user for call in notes)
    assert all("Pagers multiply" not in call.user for call in held.model.calls if call.seat != "sre")
    assert held.model.calls.index(held.model.asked("talk/0")[0]) < held.model.calls.index(notes[0])


async def test_a_seat_whose_point_has_been_made_need_not_speak():
    held = await hold(talk({"0": "Pagers multiply with services. Runway shrinks too."}), roles=ROLES)
    assert sorted(order(held)) == ["architect", "product-manager", "security-engineer"]
    assert "No new objection" in held.state.turns[-1].text


async def test_a_challenged_seat_answers_next_and_reading_the_floor_costs_no_call():
    held = await hold(talk({"1": "I disagree with Architect on cost. Six weeks is optimistic."}), roles=ROLES)
    challenge = speeches(held.state.turns)[1]
    assert (challenge.kind, challenge.target, order(held)[2]) == ("challenge", "architect", "architect")
    assert len(held.model.asked("talk/")) == len(order(held))


async def test_two_exchanges_that_repeat_end_the_talk():
    same = "Alpha0 beta0 gamma0. Delta0 epsilon0 zeta0."
    held = await hold(talk({"1": same, "2": same}), roles=ROLES)
    assert len(order(held)) == 3 and "repeat ourselves" in held.state.turns[-1].text


async def test_objections_keep_the_floor_open_until_the_cap():
    objections = {str(n): f"But risk{n} looms{n} large{n}. Fix{n} it{n} soon{n}." for n in range(30)}
    held = await hold(talk(objections), roles=ROLES, turns=12)
    assert len(order(held)) == 12
    assert all(a != b for a, b in zip(order(held), order(held)[1:], strict=False))
    assert "new angle" in held.model.asked("talk/")[-1].user


async def test_everyone_speaks_on_request():
    held = await hold(
        talk(points=dict.fromkeys(ROLES, "Alpha0 beta0.")), roles=ROLES, topic="Split it? Everyone speaks."
    )
    assert sorted(order(held)) == sorted(ROLES)


async def test_holders_of_private_papers_are_heard_and_only_they_read_them(tmp_path):
    for seat in ROLES[3:]:
        (tmp_path / f"{seat}.txt").write_text(f"Secret of {seat}.")
    held = await hold(talk(), roles=ROLES, files=[f"{seat}={seat}.txt" for seat in ROLES[3:]], turns=2)
    assert order(held) == list(ROLES[3:])
    for seat in ROLES[3:]:
        assert {call.seat for call in held.model.calls if f"Secret of {seat}" in call.user} == {seat}


async def test_named_options_get_a_closing_poll_beside_the_first_positions():
    def script(call):
        return (
            {"choice": "Split" if call.key.startswith("note/") == (call.seat != "sre") else "Keep"}
            if "choice" in call.keys
            else None
        )

    held = await hold(script, roles=ROLES, options=["Split", "Keep"])
    assert held.outcome.decision == "B"
    assert held.outcome.minutes.sections[0].rows[:2] == (
        ("Architect", "Split", "Keep"),
        ("SRE", "Keep", "Split"),
    )
    assert [(p.seat, p.text) for p in held.outcome.minutes.dissent] == [
        ("sre", held.state.polls[0].ballot_of("sre").reason)
    ]


async def test_a_tied_poll_is_split():
    def script(call):
        return {"choice": "Split" if call.seat in ROLES[:2] else "Keep"} if "choice" in call.keys else None

    outcome = (await hold(script, roles=ROLES[:4], options=["Split", "Keep"])).outcome
    assert (outcome.status, outcome.decision) == ("split", None)


async def test_without_options_there_is_no_vote():
    assert not (await hold(roles=ROLES)).state.polls


async def test_when_all_agree_from_the_start_the_host_asks_once_for_the_case_against():
    held = await hold(
        lambda call: {"choice": "Keep"} if "choice" in call.keys else None,
        roles=ROLES,
        options=["Split", "Keep"],
    )
    assert len(held.model.asked("against/")) == 1
    assert any("Nobody was opposed" in notice.text for notice in held.state.notices)


async def test_ambient_seats_fill_the_table_in_order_and_cost_nothing():
    held = await hold(talk(), roles=ROLES[:3])
    moods = [seat.mood for seat in held.state.ambient]
    assert moods == ["zzz", "nod", "thinking", "reserve", "phone", "zzz", "nod"]
    assert {call.seat for call in held.model.calls} == {"host", *ROLES[:3]}


async def test_a_failed_speaker_is_on_the_record_and_the_talk_goes_on():
    script = talk()
    held = await hold(lambda call: FAIL if call.key.startswith("talk/1/") else script(call), roles=ROLES)
    assert held.state.sealed and len(held.state.failures) == 1 and len(order(held)) == 4


SAID = {
    "0": "Extract billing first, because billing changes weekly. I assume four engineers are free.",
    "1": "The pager load doubles. But we should not split before tracing exists.",
}
FOUND = {
    "recommendation": "Extract billing first.",
    "reasons": ["Billing changes weekly.", "Investors demand a blockchain strategy."],
    "strongest_objection": "Do not split before tracing exists.",
    "risks": ["The pager load doubles.", "Volcanic ash may ground flights."],
}


async def test_minutes_keep_only_what_was_said_and_cite_it():
    held = await hold(talk(SAID, findings=FOUND), roles=ROLES)
    minutes, (first, second, *_) = held.outcome.minutes, speeches(held.state.turns)
    assert [(p.text, p.turns) for p in minutes.consensus] == [("Billing changes weekly.", (first.id,))]
    assert [(p.text, p.turns) for p in minutes.risks] == [("The pager load doubles.", (second.id,))]
    assert (minutes.recommendation.turns, minutes.strongest_objection.turns) == ((first.id,), (second.id,))
    assert "I assume four engineers are free." in [point.text for point in minutes.assumptions]
    assert {worker.role for worker in minutes.recommended_workers} <= set(ROLES)


async def test_dissent_is_in_the_dissenters_own_words_and_is_never_invented():
    opposed = {**FOUND, "still_opposed": ["Architect", "SRE", "Finance"]}
    held = await hold(talk(SAID, points={"sre": "Pagers multiply."}, findings=opposed), roles=ROLES)
    dissent = [(point.seat, point.text) for point in held.outcome.minutes.dissent]
    assert dissent == [("sre", "But we should not split before tracing exists.")]


async def test_a_recommendation_that_nobody_made_gives_way_to_a_seats_own_words():
    held = await hold(
        talk(
            SAID,
            findings={"recommendation": "Extract billing and sell the company to a conglomerate abroad."},
        ),
        roles=ROLES,
    )
    recommendation = held.outcome.minutes.recommendation
    assert (recommendation.seat, recommendation.text) == (
        "architect",
        "Extract billing first, because billing changes weekly.",
    )


@pytest.mark.parametrize(("seats", "warned"), [({}, True), ({"sre": "openai/other"}, False)])
async def test_the_minutes_warn_when_one_model_played_every_seat(seats, warned):
    from meeting_tui.common.settings import SeatModel

    held = await hold(
        roles=ROLES, settings={"seats": {role: SeatModel(model) for role, model in seats.items()}}
    )
    assert any(notice.kind == "one_model" for notice in held.state.notices) == warned
    assert {call.model for call in held.model.calls if call.seat == "sre"} == {
        seats.get("sre", "openai/scripted")
    }


async def test_a_preset_brings_its_seats_and_its_own_minutes():
    held = await hold(preset="revenue", turns=3)
    assert len(held.state.formal) == 20 and not held.state.ambient
    assert len(held.outcome.minutes.sections) == 8
    assert 3 <= len(held.outcome.minutes.sections[0].points) <= 7


async def test_a_line_does_not_cite_the_seat_that_said_its_opposite():
    said = {
        "0": "We should split the monolith this quarter. Teams collide.",
        "1": "We should not split. Wait a year.",
    }
    found = {
        "recommendation": "Do not split the monolith.",
        "reasons": ["Wait a year."],
        "strongest_objection": "Wait a year.",
        "still_opposed": [],
    }
    held = await hold(talk(said, findings=found), roles=ROLES)
    assert held.outcome.minutes.recommendation.turns[0] == speeches(held.state.turns)[1].id
    assert held.outcome.minutes.strongest_objection.text == "We should split the monolith this quarter."


@pytest.mark.parametrize(
    "invented", ["Do not extract billing first.", "Extract billing first, within 40 days."]
)
async def test_a_denial_or_a_figure_that_nobody_gave_is_not_cited(invented):
    held = await hold(
        talk(
            {"0": SAID["0"]},
            findings={**FOUND, "reasons": [invented], "recommendation": "Billing changes weekly."},
        ),
        roles=ROLES,
    )
    assert held.outcome.minutes.consensus == ()


async def test_no_recommendation_is_better_than_one_that_nothing_bears_out():
    held = await hold(talk(SAID, findings={"recommendation": "Open a bakery."}), roles=ROLES)
    assert held.outcome.minutes.recommendation is None and not held.outcome.minutes.implementation_plan
    assert any("none is given" in notice.text for notice in held.state.notices)


async def test_a_flat_denial_of_the_recommendation_is_dissent():
    said = {"0": SAID["0"], "1": "We should not extract billing first. Wait a year."}
    held = await hold(
        talk(said, points={"sre": "Pagers."}, findings={**FOUND, "still_opposed": ["SRE"]}), roles=ROLES
    )
    assert [point.text for point in held.outcome.minutes.dissent] == ["We should not extract billing first."]


async def test_a_seat_that_urges_what_the_minutes_advise_against_is_quoted_and_the_reason_is_kept():
    said = {
        "0": "We should not raise the price to 79, as churn would eat the gain. Cash is short.",
        "1": "Given our current brand, I recommend a price increase to 79. Rivals charge more.",
    }
    found = {
        "recommendation": "Raising the price to 79 is not advisable.",
        "reasons": ["Churn would eat the gain."],
        "strongest_objection": "",
        "still_opposed": ["Architect", "SRE"],
    }
    held = await hold(talk(said, points={"sre": "Pagers."}, findings=found), roles=ROLES)
    minutes = held.outcome.minutes
    assert [point.text for point in minutes.dissent] == [said["1"].removesuffix(" Rivals charge more.")]
    assert minutes.strongest_objection == minutes.dissent[0]
    assert [point.turns for point in minutes.consensus] == [(speeches(held.state.turns)[0].id,)]


async def test_dissent_that_the_host_overlooks_is_quoted_and_its_grounds_are_no_conclusion():
    said = {
        "0": "I would increase the price to 79. Demand is strong.",
        "1": "We should not raise the price to 79. Churn would eat the gain.",
    }
    found = {
        "recommendation": "Do not raise the price to 79.",
        "reasons": ["Demand is strong.", "Churn would eat the gain."],
        "still_opposed": [],
    }
    minutes = (await hold(talk(said, points={"sre": "Pagers."}, findings=found), roles=ROLES)).outcome.minutes
    assert [point.text for point in minutes.dissent] == ["I would increase the price to 79."]
    assert [point.text for point in minutes.consensus] == ["Churn would eat the gain."]


async def test_a_seat_does_not_dissent_from_its_own_advice():
    said = {"0": "I would raise the price to 79, but not for old customers. They came early."}
    found = {"recommendation": "Raise the price to 79, but not for old customers.", "still_opposed": []}
    minutes = (await hold(talk(said, findings=found), roles=ROLES)).outcome.minutes
    assert minutes.recommendation and not minutes.dissent


@pytest.mark.parametrize(
    ("later", "quoted"),
    [("We should also watch the pagers.", True), ("On reflection, I would keep the price at 49.", False)],
)
async def test_a_dissenter_stays_one_until_it_comes_round_on_the_same_matter(later, quoted):
    urged = "I would choose to increase the price to 79."
    said = {"0": f"{urged} {later}", "1": "We should not raise the price from 49 to 79. Cash is short."}
    found = {"recommendation": "Do not raise the price from 49 to 79.", "still_opposed": ["Architect"]}
    held = await hold(talk(said, points={"sre": "Pagers."}, findings=found), roles=ROLES)
    assert [point.text for point in held.outcome.minutes.dissent] == ([urged] if quoted else [])


@pytest.mark.parametrize(
    ("advice", "said", "lang", "side"),
    [
        ("Do not raise the price from 49.", "I would recommend raising the price.", "en", "against"),
        ("Do not raise the price from 49.", "I'd raise the price now.", "en", "against"),
        ("Do not raise the price from 49.", "My advice is to raise the price.", "en", "against"),
        ("Do not raise the price from 49.", "I recommend maintaining our pricing of 49.", "en", "for"),
        ("Do not raise the price from 49.", "I recommend a survey of customers.", "en", None),
        ("Do not raise the price from 49.", "We should assess what raising the price costs.", "en", None),
        ("Do not raise the price from 49.", "I would expect churn if we raise the price.", "en", None),
        ("Raise the price from 49.", "We should keep the price at 49.", "en", "against"),
        ("Raise the price from 49.", "It is better not to raise the price.", "en", "against"),
        ("Raise the price from 49.", "We should raise the price, and not wait.", "en", "for"),
        ("Raise the price from 49.", "We should not delay raising the price.", "en", "for"),
        ("不建议提高价格。", "我建议提高价格。", "zh", "against"),
        ("不建议提高价格。", "我倾向于提高价格。", "zh", "against"),
        ("不建议提高价格。", "我建议评估是否提高价格。", "zh", None),
        ("不建议提高价格。", "我建议不要提高价格。", "zh", "for"),
    ],
)
def test_a_proposal_dissents_only_if_it_goes_the_other_way_on_the_same_matter(advice, said, lang, side):
    assert side_taken(said, advice, lang) == side


@pytest.mark.parametrize(
    ("said", "lang", "side"),
    [
        ("The goal is to determine whether we should raise the price.", "en", None),
        ("The data will show if we should raise the price.", "en", None),
        ("I am not sure that we should raise the price.", "en", None),
        ("Nothing here means we should raise the price.", "en", None),
        ("Finance says we should raise the price.", "en", None),
        ("So we should raise the price?", "en", None),
        ("I don't think we should raise the price.", "en", "for"),
        ("I do not believe that it is wise to raise the price.", "en", "for"),
        ("I don't think we should delay raising the price.", "en", "against"),
        ("I think we should raise the price.", "en", "against"),
        ("Churn is not high, so we should raise the price.", "en", "against"),
        ("You asked whether we should act, and I would raise the price.", "en", "against"),
        ("问题在于是否我们应该提高价格。", "zh", None),
        ("有人认为我们应该提高价格。", "zh", None),
        ("我们应该提高价格吗？", "zh", None),
        ("我不认为我们应该提高价格。", "zh", "for"),
        ("我认为我们应该提高价格。", "zh", "against"),
    ],
)
def test_a_proposal_that_is_only_asked_reported_or_doubted_is_not_urged(said, lang, side):
    advice = {"en": "You should not raise the price.", "zh": "不建议提高价格。"}[lang]
    assert side_taken(said, advice, lang) == side


async def test_when_nobody_objects_the_case_against_is_quoted_and_no_note_is_passed_on():
    held = await hold(talk(findings={"still_opposed": []}), roles=ROLES)
    against = speeches(held.state.turns)[-1]
    assert against.id.startswith("against/") and held.outcome.minutes.strongest_objection.text == against.text
    assert all("same side" not in notice.text for notice in held.state.notices)


async def test_a_reversal_or_a_test_that_only_restates_the_advice_is_left_out():
    fillers = dict.fromkeys(("would_reverse_it", "cheapest_test"), FOUND["recommendation"])
    minutes = (await hold(talk(SAID, findings=FOUND | fillers), roles=ROLES)).outcome.minutes
    assert (minutes.would_change_it, minutes.cheapest_test) == ((), None)


async def test_a_seat_that_shares_a_negative_recommendation_is_no_dissenter():
    said = {"0": "I would not extract billing this year. Teams are busy."}
    found = {"recommendation": "Do not extract billing before March.", "still_opposed": ["Architect"]}
    minutes = (await hold(talk(said, findings=found), roles=ROLES)).outcome.minutes
    assert minutes.recommendation and minutes.dissent == ()


async def test_a_reason_for_the_advice_is_not_passed_off_as_the_objection_to_it():
    said = {
        "0": "Do not match the offer. Matching would sour morale.",
        "1": "I disagree with Architect. Hiring is slow.",
    }
    found = {
        "recommendation": "Do not match the offer.",
        "strongest_objection": "Matching would sour morale.",
        "still_opposed": ["SRE"],
    }
    held = await hold(talk(said, points={"sre": "Pagers."}, findings=found), roles=ROLES)
    assert held.outcome.minutes.strongest_objection.seat == "sre"


async def test_seats_that_all_say_no_are_still_asked_for_the_case_against():
    said = {str(n): f"We should not do it{n}. Cost{n} grows{n} fast{n}." for n in range(9)}
    assert (await hold(talk(said), roles=ROLES[:3], turns=30)).model.asked("against/")


async def test_a_room_of_one_mind_hears_the_case_for_the_option_that_it_passed_over():
    held = await hold(
        lambda call: {"choice": "Keep"} if "choice" in call.keys else None,
        roles=ROLES,
        options=["Split", "Keep"],
    )
    [asked] = held.model.asked("against/")
    assert "against “Keep”, and in favour of “Split”" in asked.user
    assert speeches(held.state.turns)[0].text not in asked.user


async def test_an_objection_that_only_names_an_option_is_left_out():
    script = talk({"0": "Wait a year. Teams collide."}, findings={"strongest_objection": "Wait a year"})
    held = await hold(script, roles=ROLES, options=["Split now", "Wait a year"])
    assert getattr(held.outcome.minutes.strongest_objection, "text", None) != "Wait a year"


@pytest.mark.parametrize(("lang", "opening"), [("en", "If"), ("zh", "如果"), ("fr", None)])
async def test_what_would_reverse_it_opens_as_a_condition_in_a_language_that_we_know(lang, opening):
    held = await hold(roles=ROLES, settings={"lang": lang})
    [asked] = held.model.asked("minutes/findings")
    assert asked.schema["properties"]["would_reverse_it"].get("opening") == opening


async def test_the_speech_that_gave_the_advice_is_no_dissent_from_it():
    said = {"0": "We should not split the monolith. More services would not be justified by our traffic."}
    found = {"recommendation": "Do not split it.", "strongest_objection": "", "still_opposed": ["Architect"]}
    minutes = (await hold(talk(said, findings=found), roles=ROLES)).outcome.minutes
    assert minutes.recommendation and not minutes.dissent


@pytest.mark.parametrize(
    ("lang", "options", "opening"),
    [("en", [], "You should"), ("zh", [], "建议"), ("fr", [], None), ("en", ["Split", "Keep"], None)],
)
async def test_with_no_count_to_go_by_the_recommendation_opens_as_advice(lang, options, opening):
    held = await hold(roles=ROLES, options=options, settings={"lang": lang})
    [asked] = held.model.asked("minutes/findings")
    assert asked.schema["properties"]["recommendation"].get("opening") == opening
    assert ("You should" in asked.user) == (opening == "You should")


async def test_a_backers_worry_gives_way_to_the_seat_that_urged_the_opposite():
    said = {
        "0": "I would raise the price to 79. Demand is strong.",
        "1": "We should not raise the price to 79. Cash is short.",
        "2": "I recommend against raising the price. Loyal customers would leave.",
    }
    found = {
        "recommendation": "You should not raise the price to 79.",
        "strongest_objection": "Loyal customers would leave.",
        "still_opposed": [],
    }
    minutes = (await hold(talk(said, findings=found), roles=ROLES)).outcome.minutes
    assert minutes.strongest_objection.text == "I would raise the price to 79."


@pytest.mark.parametrize(
    ("advice", "said", "topic", "side"),
    [
        (
            "Keep the price at $9.",
            "I would raise the price to $15.",
            "Cash is short. Raise the price to $15?",
            "against",
        ),
        ("Survey customers first.", "I would not raise the price to $15.", "Raise the price to $15?", None),
        ("Do not rewrite billing.", "I would repair billing.", "Rewrite billing, or repair it?", None),
    ],
)
def test_advice_to_stand_pat_is_opposed_by_urging_what_the_user_asked_about(advice, said, topic, side):
    assert side_taken(said, advice, "en", topic) == side
