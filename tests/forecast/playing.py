"""A campaign in memory, played through the real rules with no store, for speed."""

import random

from ledger.api import Add, Injure, Order, SetRule, Sheet
from ledger.application.forecasting.forecast import forecast_in
from ledger.application.orders import as_stored, cast_of
from ledger.domain.commands import Init
from ledger.domain.decide import decide
from ledger.domain.scene import Scene
from ledger.domain.table_dice import TableDice
from ledger.domain.world import World
from ledger.rules.track import WORST_FIRST


class Game:
    def __init__(self, world, entry, dice):
        self.world, self.entry, self.dice = world, entry, dice

    def do(self, command, *dice):
        command, dice = as_stored(
            Order(command=command, dice=dice), self.world, cast_of(self.world)
        )
        self.entry += 1
        table = TableDice(self.entry, dice, lambda: int(self.dice.random() * 10) + 1)
        scene = Scene(self.world, self.entry, table)
        decide(scene, command, confirm=lambda warning: None)
        self.world = scene.world
        return self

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
        return Game(self.world, self.entry, self.dice)

    def forecast(self, **what_if):
        return forecast_in(self.world, "Bo", **what_if)

    @property
    def bo(self):
        return self.world.everyone()[0]

    @property
    def clock(self):
        return self.world.campaign.clock


def game(wounds, rules=None, **sheet):
    """A campaign of one: Bo."""
    new = Game(World(), 0, random.Random(5)).do(Init())
    for setting, value in (rules or {}).items():
        new.do(SetRule(setting=setting, value=value))
    return new.add("Bo", wounds, **sheet)
