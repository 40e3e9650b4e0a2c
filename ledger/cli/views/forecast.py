"""A forecast: the answer first, then the plans as a table and a chart."""

from ledger.cli.screen import say, width
from ledger.forecast.remarks import dice
from ledger.forecast.results import Dying, Forecast, Plan
from ledger.rules.time import DAY, HOUR, MINUTE, YEAR, format_duration

_NAMES = 16  # the width of the column of plans


def show_forecast(forecast: Forecast) -> None:
    name, plans = forecast.name, forecast.plans
    if forecast.dying:
        _show_dying(name, forecast.dying)
    if not plans:
        say(" ".join(forecast.remarks), hang=0)
        return
    say(_headline(forecast, plans[0]), hang=0, bold=True)
    say()
    _show_table(plans)
    say()
    _show_chart(plans)
    say()
    for plan in plans:
        say(f"{plan.name:{_NAMES}}{plan.assumes}", hang=_NAMES, dim=True)
    say()
    for remark in forecast.remarks:
        say(remark)


def roughly(seconds: float | None) -> str:
    """A duration in its two largest units."""
    if seconds is None:
        return "?"
    if seconds >= 2 * YEAR:
        return f"{seconds / YEAR:.1f}y"
    unit = next(
        (u for u, over in ((DAY, 30 * DAY), (HOUR, DAY), (MINUTE, HOUR)) if seconds >= over), 1
    )
    return format_duration(round(seconds / unit) * unit)


def percent(chance: float) -> str:
    """Never rounded to a certainty."""
    if 0 < chance < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < chance < 1 else f"{chance:.1%}".replace(".0%", "%")


def _show_dying(name: str, dying: Dying) -> None:
    left = f"in {format_duration(dying.seconds_left)}" if dying.seconds_left else "as the aid lands"
    say(f"{name} is DYING, and dies {left} without help.", fg="red", bold=True)
    if dying.save_chance is None or dying.pool is None:
        say("For the chance of a rescue, name a medic with --by or --staff.", 2)
    else:
        chance = (
            f"Aid by {dying.medic} ({dice(dying.pool)}) saves {name}: {percent(dying.save_chance)}."
        )
        say(chance, 2, bold=True)
        say("That is aid every minute, pressing on after each failure, with no Willpower.", 2)
    say()


def _headline(forecast: Forecast, plan: Plan) -> str:
    line = f"{forecast.name}, {plan.name}: well in {roughly(plan.mean_seconds)} on average"
    if forecast.in_crisis:
        line += " after the Health Crisis ends"
    elif forecast.dying:
        line += " if saved now"
    risks = {"a Health Crisis": plan.crisis_chance, "a fatal mishap": plan.fatal_mishap_chance}
    named = " or ".join(f"{risk} ({percent(chance)})" for risk, chance in risks.items() if chance)
    return f"{line}, unless {named} comes first." if named else f"{line}."


def _show_table(plans: list[Plan]) -> None:
    rows = [["mean", "median", "90% by", "crisis", "fatal mishap"]]
    for plan in plans:
        times = map(roughly, (plan.mean_seconds, plan.median_seconds, plan.p90_seconds))
        rows.append([*times, percent(plan.crisis_chance), percent(plan.fatal_mishap_chance)])
    widths = [2 + max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, row in zip(["", *(plan.name for plan in plans)], rows, strict=True):
        say(name.ljust(_NAMES - 2) + "".join(map(str.rjust, row, widths)), dim=not name)


def _show_chart(plans: list[Plan]) -> None:
    """A bar for each plan, on one scale: solid up to the median, and thin up to nine in ten."""
    cells, longest = min(width(), 80) - _NAMES - 1, max(plan.p90_seconds or 1 for plan in plans)
    say(f"{'':{_NAMES}}# until the median, - until 90%", dim=True)
    for plan in plans:
        if plan.median_seconds is not None and plan.p90_seconds is not None:
            solid = "#" * max(1, round(cells * plan.median_seconds / longest))
            say(
                f"{plan.name:{_NAMES}}{solid.ljust(round(cells * plan.p90_seconds / longest), '-')}"
            )
    middle = roughly(longest / 2).center(cells - 16)
    say(f"{'':{_NAMES}}{'now':8}{middle}{roughly(longest):>8}", dim=True)
