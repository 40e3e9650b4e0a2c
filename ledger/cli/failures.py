"""Turns whatever goes wrong into a message and an exit code."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from click.exceptions import Exit, NoArgsIsHelpError, UsageError
from pydantic import ValidationError

from ledger.cli import screen
from ledger.cli.hints import usage_error
from ledger.cli.session import Session
from ledger.errors import Damaged, Invalid, Refused, Unavailable, WoundbookError
from ledger.locations import without_password
from ledger.text.errors import as_invalid

DONE, REFUSED, BAD_USAGE, UNAVAILABLE = range(4)


@contextmanager
def reporting_failures(session: Session) -> Iterator[None]:
    """Prints any failure of the block, and raises click's Exit with the code for it."""
    try:
        yield
        screen.current().write("", flush=True)
    except NoArgsIsHelpError as error:
        with suppress(Unavailable), screen.on_stderr() as errors:
            errors.write(f"{error.message}\n")
        raise Exit(BAD_USAGE) from None
    except UsageError as error:
        _fail(session, usage_error(error))
    except ValidationError as error:
        _fail(session, as_invalid(error))
    except WoundbookError as error:
        _fail(session, error)
    except KeyboardInterrupt:
        _fail(session, _interruption(session))
    except OSError as error:  # the layers below report their own, so this is from printing
        if error.errno in screen.CLOSED_PIPE:
            raise Exit(DONE) from None
        _fail(session, Unavailable(f"Cannot print the result: {error.strerror or error}."))
    except (LookupError, AttributeError, TypeError, ValueError, AssertionError):
        # The rules trust their state. If the record verifies, this is a bug, and must show.
        if session.open_book is None or session.book.verify(rules=True).ok:
            raise
        _fail(session, Damaged("The campaign is damaged."))


def _interruption(session: Session) -> WoundbookError:
    last = f"entry {session.committing}" if session.committing else "the campaign"
    if session.recorded:
        return Refused(f"Interrupted after {last} was recorded.")
    if session.committing:
        return Unavailable(
            f"Interrupted while {last} was being written.",
            "`woundbook log` shows whether it was recorded.",
        )
    return Refused(
        "Interrupted. The command was not recorded."
        if session.kept_dice
        else "Interrupted. Nothing was recorded."
    )


def _fail(session: Session, error: WoundbookError) -> NoReturn:
    error.cause = without_password(error.cause)
    if session.recorded:  # any other code would say that nothing was
        receipt = f", with the receipt {session.receipt}" if session.receipt else ""
        error.hint, error.code = f"It was recorded{receipt}. Do not run the command again.", ""
        screen.complain(error)
        raise Exit(DONE)
    if session.kept_dice:
        error.hint, error.code = "The rolls so far are kept. Give the command again to go on.", ""
    screen.complain(error)
    if isinstance(error, Unavailable):
        raise Exit(UNAVAILABLE)
    raise Exit(BAD_USAGE if isinstance(error, Invalid) else REFUSED)
