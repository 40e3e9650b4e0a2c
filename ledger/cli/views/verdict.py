"""What `verify` found."""

from typing import TYPE_CHECKING

from ledger.cli.screen import say
from ledger.domain.text import counted

if TYPE_CHECKING:
    from ledger.application.verifying.verdict import Verdict


def show_verdict(verdict: "Verdict") -> None:
    for fault in verdict.faults:
        say(fault.heading, fg="red")
        say(f"expected: {fault.expected}", 2, hang=10)
        say(f"found:    {fault.found}", 2, hang=10)
    for receipt in verdict.receipts:
        if receipt["genuine"]:
            since = (
                f", but it has since been {receipt['corrected']}" if receipt["corrected"] else ""
            )
            say(f"The receipt for entry {receipt['entry']} is genuine{since}.", fg="green")
    size = f"{counted(verdict.entries, 'entry', 'entries')} and {counted(verdict.events, 'event')}"
    if not verdict.ok:
        say(f"Checked {size}.")
        return
    say(f"Sound: {size}. Checked: {', '.join(verdict.checks)}.", fg="green")
    say(f"Receipt {verdict.receipt}", dim=True)
    if not verdict.receipts:
        say(
            "Only a receipt kept from earlier (--receipt) shows a cut or rewritten record.",
            dim=True,
        )
