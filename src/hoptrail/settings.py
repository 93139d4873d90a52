"""Reading `--set` into a model's settings: a dataclass whose fields have a `range` or `choices`."""

from collections.abc import Mapping
from dataclasses import Field, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from hoptrail.errors import HoptrailError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Kind = TypeVar("Kind", bound="DataclassInstance")
Number = TypeVar("Number", int, float)

_SWITCH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def within(default: Number, least: float, most: float) -> Number:
    return field(default=default, metadata={"range": (least, most)})


def one_of(default: str, *others: str) -> str:
    return field(default=default, metadata={"choices": tuple(dict.fromkeys((default, *others)))})


def parse(kind: type[Kind], values: Mapping[str, object]) -> Kind:
    known = {each.name: each for each in fields(kind)}
    if unknown := [name for name in values if name not in known]:
        raise HoptrailError(f"There is no setting {unknown[0]!r}; the settings are {', '.join(known)}.")
    return kind(**{name: _parsed(known[name], str(value)) for name, value in values.items()})


def _parsed(setting: Field[Any], text: str) -> object:
    kind: Any = type(setting.default)
    if choices := _SWITCH if kind is bool else {each: each for each in setting.metadata.get("choices", ())}:
        if text.strip().lower() not in choices:
            raise HoptrailError(f"{setting.name} must be one of {', '.join(choices)}, not {text!r}.")
        return choices[text.strip().lower()]
    if kind is str:
        return text
    least, most = setting.metadata["range"]
    try:
        if least <= (number := kind(text)) <= most:
            return number
    except ValueError:
        pass
    wanted = "whole number" if kind is int else "number"
    raise HoptrailError(f"{setting.name} must be a {wanted} from {least:g} to {most:,}, not {text!r}.")
