"""The versioned names under which events and commands are stored.

Each class gives its name where it is defined. The table is closed: a stored name that is not in it
is never looked up or imported. A released name keeps its fields for good. To change a class, add a
`.v2` beside it.
"""

from typing import Any, ClassVar, TypeVar

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from ledger.rules.model import Frozen

_CLASSES: dict[str, type["Stored"]] = {}


class Stored(Frozen):
    """An event or a command. A class with no `topic` of its own is never stored."""

    topic: ClassVar[str]

    def __init_subclass__(cls, topic: str = "", **settings: Any) -> None:
        super().__init_subclass__(**settings)
        cls.topic = topic
        if topic and _CLASSES.setdefault(topic, cls) is not cls:
            raise TypeError(f"{cls.__name__} needs a topic of its own, and {topic} is taken")


S = TypeVar("S", bound=Stored)


def table_of(base: type[S]) -> dict[str, type[S]]:
    """The classes of this kind, by their topics."""
    return {topic: model for topic, model in _CLASSES.items() if issubclass(model, base)}


def tagged(base: type[Stored]) -> GetPydanticSchema:
    """An annotation that stores one model in another, as `{"topic": "injured.v1", "data": {...}}`.

    A union would do the same, but would build every member's validator at start-up.
    """

    def load(value: object, info: core_schema.ValidationInfo) -> object:
        match value:
            case {"topic": str(topic), "data": data, **rest} if not rest:
                if issubclass(model := _CLASSES.get(topic, Stored), base):
                    return model.model_validate(data, context=info.context)
            case Stored() if isinstance(value, base) and value.topic:
                return value
        raise ValueError("is not of a kind that this release knows")

    def dump(value: Stored) -> dict[str, object]:
        return {"topic": value.topic, "data": value.model_dump(mode="json")}

    schema = core_schema.with_info_plain_validator_function(
        load, serialization=core_schema.plain_serializer_function_ser_schema(dump)
    )
    return GetPydanticSchema(lambda _type, _handler: schema)
