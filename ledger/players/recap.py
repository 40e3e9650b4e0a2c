"""The recap: the last game as Markdown messages for a group chat."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from ledger.application.queries.reader import CampaignReader
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Died, Healed, Injured, WoundsConverted
from ledger.domain.events.conditions import ConditionGained, ConditionResolved
from ledger.domain.text import CONTROL, counted, titled
from ledger.players.data import CharacterReport, EntryChange, ReportData, ReportRoll
from ledger.players.wording import duration, isolated_text, when
from ledger.rules.dice import format_pool
from ledger.rules.track import WORST_FIRST
from ledger.text.events import treatment_title
from projections.status import Status

LONGEST_MESSAGE = 2000
LONGEST_PIECE = 500  # of a line. Escaping makes text three times as long at most.
GAP_BETWEEN_GAMES = timedelta(hours=6)
MOST_LISTED = 4  # kinds of roll for a character, rolls of one kind, or changes of a correction

_MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#&$^]")
# A zero-width space after these stops a mention, a link or an :emoji:.
_ACTIVE = re.compile(r"@|:(?=[^\s\d])|(?<=www)\.", re.IGNORECASE)


def last_game(reader: CampaignReader) -> int:
    """The first entry after the last long gap in real time."""
    seal = reader.head
    while seal.entry > 1:
        earlier = reader.seal(seal.entry - 1)
        if seal.typed_at - earlier.typed_at >= GAP_BETWEEN_GAMES:
            break
        seal = earlier
    return seal.entry


def recap_messages(report: ReportData) -> list[str]:
    campaign = report.campaign
    title = _escaped(campaign.title or "Woundbook")
    entries = f"entries {report.first_entry} to {campaign.entry}"
    if report.first_entry == campaign.entry:
        entries = f"entry {campaign.entry}"
    blocks = [
        [f"**{title}**: recap of {entries}", f"Story time: {_time(campaign.clock, campaign)}"]
    ]
    blocks += (_character(character, campaign) for character in report.characters)
    if not report.characters:
        blocks.append(["There are no player characters."])
    if notes := _notes(report):
        blocks.append(["**Notes**", *_bullets(notes)])
    if report.corrections:
        blocks.append(["**Corrections**", *_bullets(_corrections(report))])
    return _messages([*blocks, [f"Receipt `{report.receipt}`"]])


def _character(character: CharacterReport, campaign: Status) -> list[str]:
    status, entries = character.status, character.entries
    rolls = [roll for entry in entries for moment in entry.moments for roll in moment.rolls]
    events = [event for entry in entries for event in entry.events]
    more_rolls = sum(entry.rolls_left_out for entry in entries)
    happened = [*_health(events), *_rolls(rolls, more_rolls)] or ["No wounds or rolls."]
    return [
        f"**{_escaped(status.name)}** `{status.track.draw()}`",
        *_bullets([*happened, _now(character, campaign.clock), *_next(character, campaign)]),
    ]


def _health(events: Sequence[GameEvent]) -> Iterator[str]:
    amounts: dict[str, Counter[str]] = {"Took": Counter(), "Healed": Counter()}
    converted: Counter[str] = Counter()
    conditions: dict[str, dict[str, None]] = {"Conditions gained": {}, "Ended": {}}
    for event in events:
        match event:
            case Injured() | Healed():
                amounts["Took" if type(event) is Injured else "Healed"][event.type] += event.amount
            case WoundsConverted():
                converted[f"{event.was} to {event.now}"] += event.amount
            case ConditionGained():
                conditions["Conditions gained"][titled(event.condition)] = None
            case ConditionResolved():
                conditions["Ended"][titled(event.condition)] = None
    wounds = [
        f"{verb} {', '.join(f'{points[type]} {type}' for type in WORST_FIRST if points[type])}."
        for verb, points in amounts.items()
        if points
    ]
    if converted:
        wounds.append(f"Changed {', '.join(f'{n} {how}' for how, n in converted.items())}.")
    changes = [f"{verb}: {', '.join(names)}." for verb, names in conditions.items() if names]
    changes += [f"Died in entry {event.entry}." for event in events if type(event) is Died]
    return (" ".join(sentences) for sentences in (wounds, changes) if sentences)


def _rolls(rolls: Sequence[ReportRoll], more: int) -> Iterator[str]:
    """A line for each kind of roll. Of many, only the newest are listed."""
    kinds: dict[str, list[ReportRoll]] = defaultdict(list)
    for roll in rolls:
        kinds[roll.title] = [*kinds.pop(roll.title, ()), roll]
    listed = {title: kinds[title][-MOST_LISTED:] for title in list(kinds)[-MOST_LISTED:]}
    for title, newest in listed.items():
        results = (f"{r.result} ({r.id}{', a rethrow' if r.rethrow_of else ''})" for r in newest)
        yield f"Rolls by {title}: {'; '.join(results)}."
    if more := more + len(rolls) - sum(map(len, listed.values())):
        yield f"And {counted(more, 'other roll')}."


def _now(character: CharacterReport, clock: int) -> str:
    status = character.status
    if status.dead:
        return "Now: dead."
    parts = [f"{status.track.describe()} ({status.health} Health)"]
    if status.wound_penalty:
        parts.append(f"wound penalty {status.wound_penalty}")
    parts.append(f"Willpower {status.willpower} of {status.max_willpower}")
    for condition in status.conditions:
        end = status.condition_ends.get(condition)
        parts.append(titled(condition) + (f" for {duration(end - clock)}" if end else ""))
    if status.care:
        parts.append(f"care by {status.care['medic']}")
    return f"Now: {'; '.join(parts)}."


def _next(character: CharacterReport, campaign: Status) -> Iterator[str]:
    """The danger, and then every roll that is due, soonest first."""
    status = character.status
    if status.dead:
        return
    if status.dies_at is not None:
        yield f"Dies in {duration(status.dies_at - campaign.clock)} without help."
    due = [
        (t["lands_at"], f"{treatment_title(t['kind'])} by {t['medic']}", format_pool(t["pool"]))
        for t in status.treatments
    ]
    if poison := status.poison:
        pool = format_pool(character.resistance_pool)
        due.append((poison["due"], f"resisting {poison['severity']} poison", pool))
    if status.next_healing_at is not None and status.next_healing_pool is not None:
        pool = format_pool(status.next_healing_pool) + (" plus care" if status.care else "")
        due.append((status.next_healing_at, f"healing {status.healing_type}", pool))
    for index, (time, what, pool) in enumerate(sorted(due)):
        soon = f"in {duration(time - campaign.clock)} (at {_time(time, campaign)})"
        yield f"{'Then' if index else 'Next roll'}: {what}, {pool}, {soon}."
    if character.forecast.in_crisis:
        yield "Nothing heals until the Health Crisis is treated."
    elif status.track.marked and status.healing_mode == "manual":
        yield "No natural healing rolls."


def _notes(report: ReportData) -> list[str]:
    entries = (entry for character in report.characters for entry in character.entries)
    noted = {entry.number: entry for entry in entries if entry.note and not entry.struck}
    return [
        f"Entry {number}{'' if entry.heading else f' ({entry.command})'}: {entry.note}"
        for number, entry in sorted(noted.items())
    ]


def _corrections(report: ReportData) -> Iterator[str]:
    for correction in report.corrections:
        sentences = [_change(change) for change in correction.changes[:MOST_LISTED]]
        if more := len(correction.changes[MOST_LISTED:]):
            sentences.append(f"And {counted(more, 'more entry', 'more entries')}.")
        if correction.rolls:
            sentences.append(f"Changed {counted(len(correction.rolls), 'roll')}.")
        if correction.reason:
            sentences.append(f'Reason: "{correction.reason}".')
        if correction.undone_by:
            sentences.append(f"Entry {correction.undone_by} took this back.")
        yield f"Entry {correction.number}, by {correction.by}: {' '.join(sentences)}"


def _change(change: EntryChange) -> str:
    words = [f"{change.how.capitalize()} entry {change.entry}", change.detail]
    if change.now:
        words.append(f"({change.was} is now {change.now})" if change.was else f"({change.now})")
    return f"{' '.join(filter(None, words))}."


def _time(clock: int, campaign: Status) -> str:
    return when(clock, campaign.start)


def _bullets(lines: Iterable[str]) -> Iterator[str]:
    """Every line starts with Woundbook's own words, so users' text cannot start a block."""
    for line in lines:
        for index, piece in enumerate(textwrap.wrap(line, LONGEST_PIECE, break_on_hyphens=False)):
            yield f"- {'... ' if index else ''}{_escaped(piece)}"


def _escaped(text: str) -> str:
    text = _MARKDOWN.sub(r"\\\g<0>", CONTROL.sub("?", text))
    return isolated_text(_ACTIVE.sub("\\g<0>\u200b", text))


def _messages(blocks: Iterable[list[str]]) -> list[str]:
    """A block stays in one message if it fits in one. Otherwise it is split between lines."""
    messages: list[str] = []
    for block in blocks:
        whole = "\n".join(block)
        for index, text in enumerate([whole] if _fits(whole) else block):
            separator = "\n" if index else "\n\n"
            if messages and _fits(joined := messages[-1] + separator + text):
                messages[-1] = joined
            else:
                messages.append(text)
    return messages


def _fits(text: str) -> bool:
    """Some chats count a character outside the basic plane, such as an emoji, as two."""
    return len(text.encode("utf-16-le")) <= 2 * LONGEST_MESSAGE
