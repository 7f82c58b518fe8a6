"""What ``meeting work`` prints: progress, the tasks and the closing board."""

import textwrap
from typing import TYPE_CHECKING

import click

from meeting_tui.cli.terminal import print_json
from meeting_tui.common.catalogue import words
from meeting_tui.common.text import clean, one_line

if TYPE_CHECKING:
    from meeting_tui.orchestrator.meeting import Meeting
    from meeting_tui.record.state import State
    from meeting_tui.work.work import Work


def tell(state: "State", key: str, **values: object) -> None:
    click.echo(clean(words(state.setup.lang, f"work.{key}", **values)), err=True)


def follow(meeting: "Meeting") -> None:
    from meeting_tui.cli.plain import PlainView
    from meeting_tui.record import events as ev
    from meeting_tui.work import report

    view = PlainView(meeting.state, transcript=False)

    def show(update: ev.Update) -> None:
        event = update.event if isinstance(update, ev.Entry) else None
        if isinstance(event, ev.Tasked) and event.task.status not in ("planned", "dropped"):
            view.clear_status()
            line = f"{report.MARKS[event.task.status]} {event.task.id} {report.standing(event.task)}"
            click.secho(clean(line), err=True, dim=True)
        view.show(update)

    meeting.subscribe(show)


def print_tasks(state: "State", as_json: bool = False, *, terms: bool = True, err: bool = False) -> None:
    from meeting_tui.work import report, tasks

    if as_json:
        print_json([task.model_dump(mode="json") for task in state.tasks.values()])
        return
    for task in state.tasks.values():
        heading = f"{report.MARKS[task.status]} {task.id} {task.title}"
        lines = [
            f"{report.status_of(state, task)} · {tasks.name_of(state, task.owner)}",
            report.standing(task),
        ]
        lines += [f"{label}: {text}" for label, text in report.terms(state, task) if terms]
        lines += [f"| {line}" for line in task.output.splitlines()]
        click.secho(one_line(clean(heading)), bold=True, err=err)
        click.echo(textwrap.indent(clean("\n".join(filter(None, lines))), "    ") + "\n", err=err)


def print_board(work: "Work", as_json: bool) -> None:
    from meeting_tui.archive.export import formats
    from meeting_tui.work import report

    if as_json:
        click.echo(formats.render(work.state, "json").rstrip())
    else:
        print_tasks(work.state, terms=False)
    where = words(work.state.setup.lang, "work.files_in", folder=work.folder)
    click.echo(clean(f"{report.tally(work.state)} · {where}"), err=as_json)
