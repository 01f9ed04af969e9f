"""The errors geocap raises. Each message is one line: the cause, then the remedy."""


class GeocapError(Exception):
    """A job could not be done."""


class InputError(GeocapError):
    """A file or value that the user gave cannot be used."""


class StoreError(GeocapError):
    """Something geocap stored is damaged, or comes from a newer version."""


class ModelError(GeocapError):
    """A pretrained model is not available."""


class ServiceError(GeocapError):
    """A web service or page could not be reached, or gave no usable reply."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def first_line(error: BaseException) -> str:
    """A library's message, cut down to fit inside one of ours."""
    text = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return text.splitlines()[0].rstrip(".")[:200]
