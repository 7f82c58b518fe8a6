import pytest

from tests.support.harness import ROLES, hold

TOPIC = "Should we raise the price to $15?"
RAISE = "I would raise the price to $15."


async def planned(steps, advice="", speeches=(), **how):
    said = iter(speeches)

    def script(call):
        if call.key.startswith("talk/") and (speech := next(said, None)):
            return speech
        if "choice" in call.keys:
            return {"choice": "Stay at nine dollars"}
        if call.key == "minutes/findings":
            return {"recommendation": advice}
        if call.key == "minutes/plan":
            return {"steps": [{"action": action, "owner": "SRE"} for action in steps]}
        return None

    minutes = (await hold(script, topic=TOPIC, roles=ROLES[:3], **how)).outcome.minutes
    assert minutes.recommendation
    return [(item.id, item.title) for item in minutes.implementation_plan]


@pytest.mark.parametrize(
    ("advice", "other", "undoing", "kept"),
    [
        (
            "You should not raise the price to $15.",
            "Cash is short.",
            "Raise the price to $15",
            "Keep the price",
        ),
        (
            "Do not raise the price until you survey customers.",
            "Cash is short.",
            "Raise the price",
            "Survey customers",
        ),
        ("You should keep the price where it is.", RAISE, "Raise the price to $15", "Survey customers"),
        (
            "You should raise the price to $15.",
            "I suggest keeping the price under $15.",
            "Keep the price",
            "Raise the price",
        ),
    ],
)
async def test_a_step_that_does_what_the_meeting_turned_down_is_left_out(advice, other, undoing, kept):
    speeches = [f"{advice} Margins decide.", f"{other} Rivals watch."]
    assert await planned([undoing, kept], advice, speeches) == [("P1", kept)]


async def test_the_option_that_lost_is_no_step_but_may_be_looked_into():
    steps = [
        "Charge fifteen dollars",
        "Ask ten customers if we could charge fifteen dollars",
        "Stay at nine dollars",
    ]
    plan = await planned(steps, options=["Charge fifteen dollars", "Stay at nine dollars"])
    assert [title for _, title in plan] == steps[1:]


async def test_a_plan_of_nothing_else_is_empty():
    advice = "You should not raise the price to $15."
    assert await planned(["Raise the price"], advice, [f"{advice} Margins decide."]) == []
