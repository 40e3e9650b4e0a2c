"""A command that records one entry. Its function only turns the typed values into a Command."""

import re
from collections.abc import Callable, Sequence
from typing import Any, get_args

import click

from ledger.application.orders import Order
from ledger.application.results import Outcome
from ledger.cli import options, screen
from ledger.cli.options import with_fields
from ledger.cli.registry import Section, command
from ledger.cli.session import Session
from ledger.cli.shorthand import with_command
from ledger.domain.commands import Command
from ledger.domain.syntax import parameters
from ledger.errors import Invalid, Refused
from ledger.rules.armor import Attack


class Recorder(click.Command):
    """Its callback returns a Command, so that `run`, `amend` and `insert` can use its parser."""

    show_instead: Callable[[Session, bool], None] | None = None  # if the callback returns None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A pool may be negative, and click would take -2 for an option.
        flags = {flag for parameter in self.params for flag in parameter.opts}
        unknown = {word.partition("=")[0] for word in args if word.startswith("-")} - flags
        ctx.ignore_unknown_options = all(re.fullmatch(r"-\d+", word) for word in unknown)
        return super().parse_args(ctx, args)

    def order(self, ctx: click.Context) -> Order | None:
        given = dict(ctx.params)
        note, yes, dice = given.pop("note"), given.pop("yes"), options.take_dice(given)
        for name in ("dry_run", "as_json", "ask", "wait"):
            given.pop(name, None)
        assert self.callback
        built = ctx.invoke(self.callback, **given)
        return built and Order(command=built, dice=dice, note=note, yes=yes)

    def invoke(self, ctx: click.Context) -> None:
        session: Session = ctx.obj
        as_json = ctx.params["as_json"]
        if (order := self.order(ctx)) is None:
            assert self.show_instead
            self.show_instead(session, as_json)
            return

        try:
            self._record(ctx, order)
        except Refused as error:
            if error.code != "no-attack" or not (
                attack := screen.choose(error.cause, get_args(Attack))
            ):
                raise
            self._record(ctx, order.replace(command=with_fields(order.command, {"attack": attack})))

    def _record(self, ctx: click.Context, order: Order) -> None:
        session: Session = ctx.obj
        dry_run, as_json = ctx.params["dry_run"], ctx.params["as_json"]
        ask, wait = ctx.params.get("ask", False), ctx.params.get("wait", False)
        if ask and wait:
            raise click.UsageError("Give either --ask or --wait.")

        def attempt(yes: bool, after: int | None) -> Outcome:
            return session.book.record(
                order.command,
                *order.dice,
                note=order.note,
                yes=yes or order.yes,
                dry_run=dry_run,
                ask=None if wait else session.asker(ask, dry_run),
                after=after,
                wait=wait,
            )

        session.show(session.confirmed(attempt, as_json), as_json)


def recorder(
    verb: str = "", section: Section = "Recording", help: str = ""
) -> Callable[[Callable[..., Command | None]], click.Command]:
    """Adds a command whose function turns the typed values into a Command."""
    return lambda function: options.recording()(
        command(section, verb, help, cls=Recorder)(function)
    )


def records(
    kind: type[Command], help: str, *more: Callable[[Any], Any], section: Section = "Recording"
) -> None:
    """Adds a command that is typed just as its fields say. `more` has any further options."""
    declare = options.together(options.declare(*parameters(kind)), *more)
    recorder(kind.verb, section, help)(declare(lambda **given: options.build(kind, given)))


def parse_order(ctx: click.Context, words: Sequence[str]) -> tuple[Order, options.Given]:
    """Reads a recording command inside another. Also gives the options that were typed with it."""
    ctx = ctx.find_root()
    found: click.Command | None = ctx.command
    args = with_command(ctx, words)
    while isinstance(found, click.Group) and args:
        name, found, args = found.resolve_command(ctx, args)
        if isinstance(found, Recorder) and name != "again":  # which looks only at what is recorded
            inner = found.make_context(name, args, ctx, help_option_names=[])
            if inner.params.get("wait"):
                raise Invalid("--wait is for a command by itself.", "Leave it out here.")
            if order := found.order(inner):
                return order, inner.params
        elif found:
            ctx = click.Context(found, ctx, name)
    raise Invalid(
        f"{' '.join(words[:2])[:60]!r} is not a command that records one entry.",
        "Use one such as `injure Bo 2 lethal`; `woundbook --help` lists them.",
    )
