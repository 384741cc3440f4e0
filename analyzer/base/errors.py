"""The one error that users are meant to see."""


class LearnError(Exception):
    """Bad usage or input. The message names the file, the cause and the next step."""


class NewerFormatError(LearnError):
    """A stored file from a later release, which we must not rewrite."""

    def __init__(self, where: str, version: int) -> None:
        super().__init__(
            f"{where} has format version {version}, which is newer than this release reads. "
            "Upgrade campaign-learn; the file was not changed."
        )
