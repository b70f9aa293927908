"""Builds a dataclass from JSON, by the types of its fields."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")
Convert = Callable[[Any], Any]


def decode(cls: type[T], json: Mapping[str, Any]) -> T:
    """What the JSON leaves out is `None`, `False` or an empty list, as the field's type allows."""
    fields = {}
    for name, convert in _converters(cast(type, cls)):
        value = json.get(name)
        fields[name] = convert(value) if convert else value
    return cls(**fields)


@cache
def _converters(cls: type) -> list[tuple[str, Convert | None]]:
    return [(name, _converter(hint)) for name, hint in get_type_hints(cls).items()]


def _converter(hint: Any) -> Convert | None:
    """`None` if the JSON value will do as it is."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        present = _converter(next(option for option in arguments if option is not NoneType))
        return present and (lambda value: None if value is None else present(value))
    if origin is list:
        item = _converter(arguments[0])
        return lambda values: [item(value) for value in values] if item and values else values or []
    if origin is dict and (item := _converter(arguments[1])):
        return lambda values: {key: item(value) for key, value in values.items()}
    if hint is bool:
        return bool
    if hint is datetime:
        return datetime.fromisoformat
    if hasattr(hint, "__dataclass_fields__"):
        return lambda value: decode(hint, value)
    return None
