"""Scenes."""

from typing import Annotated

from ledger.domain.commands import GameCommand
from ledger.domain.events.campaign import SceneBegun
from ledger.domain.procedures import conditions, sheet
from ledger.domain.state import DecisionContext
from ledger.domain.syntax import Parameter, switch
from ledger.domain.text import Name


class Scene(GameCommand, topic="scene.v1", verb="scene"):
    """Ends the scene, and begins the next, which has this `title`.

    clear: the living NPCs retire too, and not only the dead.
    public: players see the title.
    """

    title: Annotated[Name | None, Parameter("words", "[TITLE]", many=True)] = None
    clear: Annotated[bool, switch("--clear", "Retire every NPC, and not only the dead.")] = False
    public: Annotated[bool, switch("--public", "Let the players see the title.")] = False

    def decide(self, context: DecisionContext) -> None:
        context.emit(
            SceneBegun(**context.on_campaign(), title=self.title or "", public=self.public)
        )
        for character in context.state.everyone():
            conditions.end_scene(context, character.id)
            if character.role == "npc" and (character.dead or self.clear):
                sheet.set_role(context, character.id, "retired")
