"""What can come of trying to send an alert."""

import enum


class Outcome(enum.Enum):
    SENT = "it was taken"
    UNSURE = "it was handed over, and no answer came"
    REFUSED = "it was refused"
    LATER = "it could not be handed over, and is tried again"
    GONE = "its subscription has ended"
