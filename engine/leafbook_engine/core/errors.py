"""The two ways in which engine work ends early on purpose."""

from leafbook_engine.core.number_style import number_style


class InputError(ValueError):
    """The user's file or settings cannot be used. The message is one sentence that says what to do."""

    def __init__(self, *message: object) -> None:
        super().__init__(*message)
        self.style = number_style()  # of the figures in the message


class Cancelled(Exception):
    """The user cancelled the work."""
