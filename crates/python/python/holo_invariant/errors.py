"""The exceptions that holo raises. Each stands for one exit status of the `holo` command."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from ._decoding import decode
from .replies import Claim, Proposal


class HoloError(Exception):
    """An operation did not happen."""

    code: str
    """A stable name for the cause, such as `unknown_id`."""
    message: str
    hint: str
    """What to try next."""
    near: Sequence[str] = ()
    """What a citation that does not resolve may have meant."""
    current: Claim | None = None
    """The version that stands in place of the one that was named or repeated."""
    proposals: Sequence[Proposal] = ()
    """What a guarded write became."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code, self.message, self.hint = code, message, hint

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}"

    @classmethod
    def _from_json(cls, json: Mapping[str, Any]) -> Self:
        error = cls(json["code"], json["message"], json["hint"])
        error.near = json["near"]
        error.current = json["current"] and decode(Claim, json["current"])
        error.proposals = [decode(Proposal, proposal) for proposal in json["proposals"]]
        return error


class RefusedError(HoloError):
    """The request made sense, and a check or a guard said no."""


class InputError(HoloError, ValueError):
    """The request was malformed, or named something that is not there."""


class EnvironmentFailure(HoloError):
    """The disk, git, the database or something else outside holo failed."""
