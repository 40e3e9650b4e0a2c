"""A campaign in memory, played through the real rules with no store, for speed."""

import random

from ledger.api import Add, Injure, Order, SetRule, Sheet
from ledger.application.orders import as_stored, identify, names_in
from ledger.domain.decider import decide
from ledger.domain.procedures.campaign import Init
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import TableDice
from ledger.forecast.forecast import forecast_in
from ledger.rules.track import WORST_FIRST


class Game:
    def __init__(self, state, entry, dice):
        self.state, self.entry, self.dice = state, entry, dice

    def do(self, command, *dice):
        command, dice = as_stored(
            Order(command=command, dice=dice), self.state, names_in(self.state)
        )
        self.entry += 1
        table = TableDice(self.entry, dice, self.throw)
        decision = decide(self.state, self.entry, command, table, confirmed=True)
        assert decision.refusal is None, decision.refusal
        self.state = decision.state
        return self

    def throw(self, check, roll_id):
        while True:
            yield int(self.dice.random() * 10) + 1

    def add(self, name, wounds="0/0/0", **sheet):
        return self.do(Add(name=name, sheet=Sheet(**sheet))).injure(name, wounds)

    def injure(self, name, wounds):
        """`wounds` is bashing/lethal/aggravated."""
        for type, amount in zip(WORST_FIRST, map(int, wounds.split("/")[::-1]), strict=True):
            if amount:
                self.do(Injure(character=name, amount=amount, type=type))
        return self

    def fork(self):
        """The same campaign, with the dice still to come."""
        return Game(self.state, self.entry, self.dice)

    def forecast(self, medic=None, **what_if):
        if medic and medic.by:
            medic = medic.replace(by=identify(medic.by, names_in(self.state)))
        return forecast_in(self.state, self.bo.id, medic=medic, **what_if)

    @property
    def bo(self):
        return self.state.everyone()[0]

    @property
    def clock(self):
        return self.state.campaign.clock


def game(wounds, rules=None, **sheet):
    """A campaign of one: Bo."""
    new = Game(CampaignState(), 0, random.Random(5)).do(Init())
    for setting, value in (rules or {}).items():
        new.do(SetRule(setting=setting, value=value))
    return new.add("Bo", wounds, **sheet)
