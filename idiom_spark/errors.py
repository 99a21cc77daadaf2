"""Failures that users can act on. The command line prints them without a stack trace."""


class IdiomSparkError(Exception):
    """The machine or the output folder is not in a state to do the job."""

    exit_code = 1


class ConfigError(IdiomSparkError):
    """A setting or an argument is wrong."""

    exit_code = 2


class InputError(IdiomSparkError):
    """An input file is wrong. The message names the file, the line, what was found and what to do."""

    exit_code = 3


class BusyError(IdiomSparkError):
    """Another run is using the output folder. Trying again later will do."""

    exit_code = 4
