"""Blocks, and who may see and invite you."""

from typing import Annotated, get_args

from msgspec import Meta, Struct

from wye.core import ids
from wye.players.contacts import Contacts, Inviters, Preferences
from wye_http.call import Call
from wye_http.inputs import Body, Flag, flag, one_of, pattern
from wye_http.routes import Routes

api = Routes(__name__)


class NewBlock(Body):
    player = pattern(ids.PATTERN, "Whom to block.", required=True)
    chat_only = flag("Only mute them: you no longer see what they write, and can still meet.")


class NewPreferences(Body):
    """What is left out stays as it is."""

    invitations = one_of(get_args(Inviters), "Who may invite you.", load_default=None)
    show_online = Flag(load_default=None, metadata={"description": "Whether the lobby shows your name."})


class Block(Struct):
    player: str
    name: str
    chat_only: Annotated[bool, Meta(description="True if they are only muted.")]


class BlockList(Struct):
    blocks: list[Block]


@api.route("GET", "/v1/me/blocks", auth="required")
def list_blocks(call: Call, contacts: Contacts) -> BlockList:
    """List whom you block or mute."""
    return BlockList(
        [Block(one.id, one.name, muted) for one, muted in contacts.blocked_by(call.caller.me.id)]
    )


@api.route("POST", "/v1/me/blocks", body=NewBlock())
def block(call: Call, contacts: Contacts) -> None:
    """Block a player.

    You are not paired, cannot invite or join each other, and do not see each other's chat. Matches in play go
    on, and tournaments ignore blocks.
    """
    contacts.block(call.caller.me, **call.body)


@api.route("DELETE", "/v1/me/blocks/{player_id}")
def unblock(call: Call, contacts: Contacts, player_id: str) -> None:
    """Stop blocking or muting a player."""
    contacts.unblock(call.caller.me.id, player_id)


@api.route("GET", "/v1/me/preferences", auth="required")
def get_preferences(call: Call, contacts: Contacts) -> Preferences:
    """See who may invite you, and whether the lobby shows you."""
    return contacts.preferences([call.caller.me.id])[call.caller.me.id]


@api.route("POST", "/v1/me/preferences", auth="account", body=NewPreferences(), again=get_preferences)
def set_preferences(call: Call, contacts: Contacts) -> Preferences:
    """Choose who may invite you, and whether the lobby shows you."""
    contacts.set_preferences(call.caller.me.id, **call.body)
    return get_preferences(call, contacts)
