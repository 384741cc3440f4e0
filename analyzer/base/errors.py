"""The one error that users are meant to see."""


class LearnError(Exception):
    """Bad usage or input. The message names the file, the cause and the next step."""


class UnreadableError(LearnError):
    """A file or folder that is there, and that the system will not let us read."""

    def __init__(self, shown: str, error: OSError) -> None:
        super().__init__(f"Cannot read {shown}: {error.strerror}.")


class NewerFormatError(LearnError):
    """A stored file from a later release, which we must not rewrite."""

    def __init__(self, where: str, version: int) -> None:
        super().__init__(
            f"{where} has format version {version}, which is newer than this release reads. "
            "Upgrade campaign-learn; the file was not changed."
        )
