"""A client for a Wye server, and what a bot needs. docs/bots.md is the guide."""

from wye.client.client import Client
from wye.client.errors import BrokenHistory, ClientError, Refused, Unreachable
from wye.client.invitations import InvitationFilter
from wye.client.replies import Ticket, Tournament, View
from wye.client.runner import run_bot
from wye.client.sampling import sample_state

__all__ = [
    "BrokenHistory",
    "Client",
    "ClientError",
    "InvitationFilter",
    "Refused",
    "Ticket",
    "Tournament",
    "Unreachable",
    "View",
    "run_bot",
    "sample_state",
]
