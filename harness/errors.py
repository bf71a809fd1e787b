"""The two ways in which a command stops without a result, and the exit statuses."""

from enum import IntEnum


class Exit(IntEnum):
    CLEAN = 0
    DIFFERENT = 1  # a regression, or a rerun that found something else
    USAGE = 2
    NOT_MEASURED = 3
    INTERRUPTED = 130


class UsageError(Exception):
    """The command, a config file or a folder needs correcting."""


class RunError(Exception):
    """The request was sound, but the measurement could not be made."""
