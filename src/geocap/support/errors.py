"""The errors geocap raises. Each message is one line: the cause, then the remedy."""

from enum import StrEnum
from typing import TypedDict


class ErrorKind(StrEnum):
    """Why a job failed, for programs. Messages are for people, and may be reworded."""

    BAD_INPUT = "bad_input"
    NO_POSITION = "no_position"
    NOT_WRITTEN = "not_written"
    AMBIGUOUS_NAME = "ambiguous_name"
    NO_DOCUMENTS = "no_documents"
    NOT_DESCRIBED = "not_described"
    TOO_FEW_WORDS = "too_few_words"
    NO_BASELINE = "no_baseline"
    STORE = "store"
    MODEL = "model"
    SERVICE = "service"
    WORKER_DIED = "worker_died"


class Failure(TypedDict):
    """The fields of a failed row."""

    error: str
    error_kind: ErrorKind


class GeocapError(Exception):
    """A job could not be done."""

    kind = ErrorKind.BAD_INPUT

    def __init__(self, message: str, *, kind: ErrorKind | None = None) -> None:
        super().__init__(message)
        self.kind = kind or self.kind

    def as_failure(self, about: object = None) -> Failure:
        """`about` is the file or row to name before the message."""
        return {"error": f"{about}: {self}" if about else str(self), "error_kind": self.kind}


class InputError(GeocapError):
    """A file or value that the user gave cannot be used."""


class StoreError(GeocapError):
    """Something geocap stored is damaged, or comes from a newer version."""

    kind = ErrorKind.STORE


class ModelError(GeocapError):
    """A pretrained model is not available."""

    kind = ErrorKind.MODEL


class ServiceError(GeocapError):
    """A web service or page could not be reached, or gave no usable reply."""

    kind = ErrorKind.SERVICE

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def first_line(error: BaseException) -> str:
    """A library's message, cut down to fit inside one of ours."""
    text = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return text.splitlines()[0].rstrip(".")[:200]
