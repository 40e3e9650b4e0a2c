"""Stores one model inside another under its versioned name, from a closed table."""

from collections.abc import Mapping

from pydantic import BaseModel, GetPydanticSchema
from pydantic_core import core_schema


def tagged(table: Mapping[str, type[BaseModel]]) -> GetPydanticSchema:
    """An annotation for `{"topic": "injured.v1", "data": {...}}`.

    A union would do the same, but would build every member's validator at start-up.
    """
    topics = {model: topic for topic, model in table.items()}

    def load(value: object, info: core_schema.ValidationInfo) -> object:
        match value:
            case {"topic": str(topic), "data": data, **rest} if topic in table and not rest:
                return table[topic].model_validate(data, context=info.context)
            case _ if type(value) in topics:
                return value
        raise ValueError("is not of a kind that this release knows")

    def dump(value: BaseModel) -> dict[str, object]:
        return {"topic": topics[type(value)], "data": value.model_dump(mode="json")}

    schema = core_schema.with_info_plain_validator_function(
        load, serialization=core_schema.plain_serializer_function_ser_schema(dump)
    )
    return GetPydanticSchema(lambda _type, _handler: schema)
