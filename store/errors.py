"""Errors that users see. Each names its cause and, where there is one, the mend."""


class ExhibitError(Exception):
    def __init__(self, cause: str, mend: str = "") -> None:
        super().__init__(cause, mend)
        self.cause = cause
        self.mend = mend

    def __str__(self) -> str:
        return f"{self.cause} {self.mend}".strip()


class BadInput(ExhibitError):
    """The file or request cannot be used as it is."""


class PasswordNeeded(BadInput):
    """The file would open with the right password."""


class TooLarge(ExhibitError):
    """A stated limit of size was passed."""


class NotFound(ExhibitError):
    """No such record, or none that the caller may see."""


class Conflict(ExhibitError):
    """The request is sound, but the present state does not allow it."""


class Busy(ExhibitError):
    """A stated limit of rate or queue depth was passed."""


class Unavailable(ExhibitError):
    """A disk, database, index or model is out of order; the same request may work later."""


class Damaged(Unavailable):
    """A blob or the index is lost. Waiting will not bring it back."""
