"""Turns whatever goes wrong into a message and an exit code."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from pydantic import ValidationError

from ledger.application.validation_errors import as_invalid
from ledger.cli import screen
from ledger.cli.usage_hints import hint_for
from ledger.errors import Damaged, Invalid, Unavailable, WoundbookError
from ledger.store.database import without_password

DONE, REFUSED, BAD_USAGE, UNAVAILABLE = range(4)


@contextmanager
def explained(ctx: click.Context) -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except click.UsageError as misuse:
        message = without_password(misuse.message)
        if hint := hint_for(ctx.invoked_subcommand or "", message):
            raise click.UsageError(f"{message}\n{hint}", misuse.ctx) from None
        vars(misuse)["message"] = message  # click declares it final
        raise
    except ValidationError as error:
        _fail(ctx, as_invalid(error))
    except WoundbookError as error:
        _fail(ctx, error)
    except OSError as error:
        # Only printing is left to fail, and Python would try to flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            ctx.exit(DONE)
        _fail(ctx, Unavailable(f"Cannot print the result: {error.strerror}."))
    except (LookupError, AttributeError, TypeError, ValueError, AssertionError):
        # The rules trust their state. If the record is sound, this is a bug, and must show.
        if "book" not in vars(ctx.obj) or ctx.obj.book.verify(rules=True).ok:
            raise
        _fail(ctx, Damaged("The campaign is damaged."))


def _fail(ctx: click.Context, error: WoundbookError) -> None:
    error.cause = without_password(error.cause)
    screen.complain(error)
    if ctx.obj and ctx.obj.recorded:  # no other code may go with a recorded entry
        ctx.exit(DONE)
    if isinstance(error, Unavailable):
        ctx.exit(UNAVAILABLE)
    ctx.exit(BAD_USAGE if isinstance(error, Invalid) else REFUSED)
