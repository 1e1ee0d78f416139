"""The error that commands show as one line."""


class UserError(Exception):
    """Something the user can put right. The message says what, and how."""
