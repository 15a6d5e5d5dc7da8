"""The errors that users can put right."""


class KbcError(Exception):
    """Something the user can put right. The message names the place, the cause and the remedy."""
