"""Cuts a long history into parts, each short enough for one timeline."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.report.data import Case, ReportEntry
from ledger.report.timeline import Block, Timeline, stacked

# In beats. Past the first length a part ends where she is unhurt, and at the second, anywhere.
LONG_ENOUGH, TOO_LONG = 32, 56


class Part(NamedTuple):
    number: int  # from 1
    first: int  # how many of her steps come before it
    timeline: Timeline


def parts_of(case: Case, now: int) -> list[Part]:
    starts = sorted(_starts(case.steps))
    parts: list[Part] = []
    for first, after in zip(starts, [*starts[1:], len(case.steps)], strict=False):
        end = case.steps[after].beats[0].clock if after < len(case.steps) else now
        timeline = Timeline(case.status.name, case.steps[first:after], end)
        parts.append(Part(len(parts) + 1, first, timeline))
    return parts


def _starts(steps: Sequence[ReportEntry]) -> Iterator[int]:
    """From the end, so that the newest part is a full one."""
    beats = 0
    for index in reversed(range(len(steps))):
        beats += len(steps[index].beats)
        unhurt = not steps[index - 1].beats[-1].vitals.track.marked
        # A few steps left over would make a part with nothing to see.
        if not index or beats >= (LONG_ENOUGH if unhurt and index > 3 else TOO_LONG):
            yield index
            beats = 0


def newest(parts: Sequence[Part], beats: int) -> Sequence[Part]:
    """As many of the last parts as have that many beats between them, and at least one."""
    for index in reversed(range(len(parts))):
        beats -= len(parts[index].timeline.beats)
        if beats < 0:
            return parts[min(index + 1, len(parts) - 1) :]
    return parts


def overview(parts: Sequence[Part]) -> Iterator[Block]:
    """A bar for each part: her track at its worst."""
    boxes, width = max(part.timeline.boxes for part in parts), 100 / len(parts)
    for index, part in enumerate(parts):
        tracks = (beat.vitals.track for _, beat in part.timeline.beats)
        worst = max(tracks, key=lambda track: (track.marked, track.aggravated, track.lethal))
        yield from stacked(worst, boxes, round((index + 0.1) * width, 2), round(0.8 * width, 2))
