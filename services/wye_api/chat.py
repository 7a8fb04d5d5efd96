"""Chat in the lobby and at a table."""

from typing import Annotated, get_args

from flask import Response
from msgspec import Meta, Struct

from wye.chat.model import MAX_LENGTH, PHRASES, Audience, Room, Said
from wye.chat.service import ChatService
from wye.players.model import Player
from wye_http.call import Call
from wye_http.dispatch import compressed_response
from wye_http.inputs import Body, Query, one_of, text
from wye_http.routes import Routes

api = Routes(__name__)


class NewMessage(Body):
    text = text(
        "One line of plain text. A guest can send only one of the `phrases`.", MAX_LENGTH, required=True
    )


class WhichRoom(Query):
    room = one_of(get_args(Audience), "Your own by default. A player can read both once the match is over.")


class ChatMessage(Struct):
    id: str
    player: str
    name: str
    text: str
    at: int

    @classmethod
    def of(cls, said: Said, author: Player) -> "ChatMessage":
        return cls(said.id, said.player, author.name, said.text, said.at)


class Chat(Struct):
    room: Annotated[str, Meta(description="`lobby`, `players` or `spectators`.")]
    messages: Annotated[list[ChatMessage], Meta(description="The latest 200, oldest first.")]
    phrases: Annotated[list[str], Meta(description="All that a guest can say.")]


def _said_again(call: Call, chat: ChatService, outcome: str) -> ChatMessage:
    return ChatMessage.of(chat.find(outcome)[1], call.caller.me)


@api.route("POST", "/v1/matches/{match_id}/chat", body=NewMessage(), status=201, again=_said_again)
def say(call: Call, chat: ChatService, match_id: str) -> ChatMessage:
    """Write at a table: to the players if you have a seat, and otherwise to the spectators."""
    return ChatMessage.of(
        chat.say(call.caller, chat.room_for(call.caller.id, match_id), **call.body), call.caller.me
    )


@api.route("GET", "/v1/matches/{match_id}/chat", query=WhichRoom())
def get_chat(call: Call, chat: ChatService, match_id: str) -> Chat:
    """Read the players' chat if you have a seat, and otherwise the spectators'."""
    return _read(call, chat, chat.room_for(call.caller.id, match_id, call.query.get("room")))


@api.route("POST", "/v1/lobby/chat", body=NewMessage(), status=201, again=_said_again)
def say_in_lobby(call: Call, chat: ChatService) -> ChatMessage:
    """Write in the lobby."""
    return ChatMessage.of(
        chat.say(call.caller, chat.room_for(call.caller.id, None), **call.body), call.caller.me
    )


@api.route("GET", "/v1/lobby/chat", reply=Chat)
def get_lobby_chat(call: Call, chat: ChatService) -> Response:
    """Read the lobby's chat."""
    return compressed_response(call, _read(call, chat, chat.room_for(call.caller.id, None)))


def _read(call: Call, chat: ChatService, room: Room) -> Chat:
    return Chat(
        room.audience, [ChatMessage.of(*one) for one in chat.read(call.caller.id, room)], list(PHRASES)
    )
