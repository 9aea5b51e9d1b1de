"""The errors whose messages are written for users. The command shows them with no traceback."""


class PhylodepError(Exception):
    """Something that the user can put right."""


class InputError(PhylodepError, ValueError):
    """A file, language, tree or option that cannot be used."""


class UnsplittableError(InputError):
    """Text with no spaces, in a script that the tokeniser was not trained on."""


class ModelError(PhylodepError):
    """A folder that is not a whole model, or not the one that a run needs."""


class TrainingError(PhylodepError):
    """A run that lost its workers and can be resumed, or a machine that cannot train."""


class DownloadError(PhylodepError):
    """A treebank that could not be fetched."""
