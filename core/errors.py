"""The errors that TasteWheel raises on purpose."""


class TasteWheelError(Exception):
    """Something the user can put right. The message names the cause and is shown as it is, with no traceback."""
