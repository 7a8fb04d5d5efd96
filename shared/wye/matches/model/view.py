"""A match as one viewer may see it."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from wye.matches.model import result, takebacks, timing
from wye.matches.model.events import Clock, Forfeit, SeatKind
from wye.matches.model.match import Match, Status
from wye.players.model import Player

Time = Annotated[int, Meta(description="Milliseconds since 1970, by the server's clock.")]
TIME_DIGITS = 13


class SeatView(Struct, frozen=True):
    kind: SeatKind
    player: str | None
    level: int | None
    guest: bool
    forfeited: Forfeit | None
    name: str | None = None
    bot: bool = False
    rating: Annotated[int | None, Meta(description="After this match, once it has been rated.")] = None
    rating_change: int | None = None


class ClocksView(Struct, frozen=True):
    """`remaining` holds each seat's milliseconds as of `at`. The clock of `running` has run since."""

    remaining: list[int]
    running: int | None
    at: Time
    deadline: Time | None


class View(Struct, frozen=True):
    """A match as one viewer may see it."""

    id: str
    game: str
    options: dict[str, bool | int | str]
    rules: Annotated[int, Meta(description="The version of the game's rules that this match follows.")]
    status: Status
    version: Annotated[int, Meta(description="The number of events.")]
    ply: Annotated[int, Meta(description="The number of actions, chance and takebacks included.")]
    head: Annotated[str, Meta(description="The hash of the latest event: keep it as a receipt.")]
    seats: list[SeatView]
    you: Annotated[int | None, Meta(description="The viewer's seat.")]
    to_act: int | None
    legal_actions: Annotated[list[str], Meta(description="Empty for all but the seat to act.")]
    forced_action: Annotated[str | None, Meta(description="Safe to send without asking the player.")]
    board: dict[str, Any]
    clock: Clock | None
    clocks: ClocksView | None
    scores: list[int]
    winners: list[int]
    places: Annotated[list[int], Meta(description="Each seat's finishing place, from 1.")]
    end_reason: str | None
    end_detail: str | None
    draw_offer: Annotated[int | None, Meta(description="The seat that offers a draw.")]
    takebacks: Annotated[bool, Meta(description="Whether the match allows takebacks.")]
    takeback_offer: Annotated[int | None, Meta(description="The seat that asks for a takeback.")]
    takeback_agreed: Annotated[list[int], Meta(description="The seats that have agreed to it so far.")]
    can_take_back: Annotated[bool, Meta(description="Whether the viewer may ask for a takeback now.")]
    paused: bool
    void: Annotated[bool, Meta(description="Whether an operator has voided the match.")]
    rated: bool
    unrated_reason: str | None
    unrated_detail: str | None
    private: bool
    imported: Annotated[bool, Meta(description="Read from a file, not played here.")]
    from_position: Annotated[bool, Meta(description="Played on from a chosen position.")]
    creator: str | None
    rematch_of: str | None
    tournament: Annotated[str | None, Meta(description="The tournament that it is played in.")]
    created_at: Time
    updated_at: Time

    @property
    def over(self) -> bool:
        return self.status in ("finished", "aborted")

    def asks_of(self, viewer: str | None) -> Literal["turn", "invitation"] | None:
        """Return what the match wants of the viewer whose view this is, if anything."""
        invited = any(seat.kind == "invite" and seat.player == viewer for seat in self.seats)
        return "turn" if self.legal_actions else "invitation" if invited and not self.over else None


class Projection(Struct, frozen=True, array_like=True):
    """Every view of one version of a match: the spectator's, and what each player sees besides."""

    public: View
    boards: dict[int, dict[str, Any]]
    legal_actions: list[str]
    forced_action: str | None
    may_take_back: list[int]

    @property
    def players(self) -> list[str]:
        return [seat.player for seat in self.public.seats if seat.player]

    @property
    def awaits_rating(self) -> bool:
        """Whether the match has been played out and counts, but has not yet been rated."""
        view = self.public
        return view.rated and view.status == "finished" and view.seats[0].rating is None

    def seats(self, viewer: str | None) -> bool:
        """Return whether a viewer has a seat. All who have none see the same."""
        return any(seat.kind == "player" and seat.player == viewer for seat in self.public.seats)

    def is_visible_to(self, viewer: str | None) -> bool:
        """Return whether a list may show the match to this viewer."""
        return is_listed_for(viewer, self.public.private, self.players)

    def view(self, viewer: str | None, known: Mapping[str, Player]) -> View:
        """Return one viewer's view. Names are added from `known` only now, since they can be erased."""
        view, you, seats = self.public, None, []
        for index, seat in enumerate(view.seats):
            if seat.kind == "player" and seat.player == viewer:
                you = index
            player = known.get(seat.player or "")
            seats.append(replace(seat, name=player.name, bot=player.bot) if player else seat)
        if you is None:
            return replace(view, seats=seats)
        view = replace(
            view,
            seats=seats,
            you=you,
            board=self.boards.get(you, view.board),
            can_take_back=you in self.may_take_back,
        )
        if you != view.to_act:
            return view
        return replace(view, legal_actions=self.legal_actions, forced_action=self.forced_action)


def position(created_at: int, match_id: str) -> str:
    """Return a match's place in any list. Positions sort by age as plain text, so one is also a cursor."""
    return f"{created_at:0{TIME_DIGITS}}{match_id}"


def match_id_at(position: str) -> str:
    return position[TIME_DIGITS:]


def is_listed_for(viewer: str | None, private: bool, players: Sequence[str | None]) -> bool:
    """Return whether a list may show a match to a viewer. A private one is only for those who are in it."""
    return not private or (viewer is not None and viewer in players)


def project(match: Match) -> Projection:
    """Build every view of a match."""
    public, state = _public_view(match), match.state
    seats = [index for index, seat in enumerate(match.seats) if seat.kind == "player"]
    boards = {seat: state.view(seat) for seat in seats} if match.game.has_chance else {}
    boards = {seat: board for seat, board in boards.items() if board != public.board}
    may_take_back = takebacks.seats_that_may_ask(match)
    if match.on_the_clock not in seats or match.ai_to_act:
        return Projection(public, boards, [], None, may_take_back)
    legal = state.legal_actions()
    return Projection(
        public, boards, legal, state.forced_action() if len(legal) == 1 else None, may_take_back
    )


def _public_view(match: Match) -> View:
    setup, ending, unrated = match.setup, match.ending, result.why_unrated(match)
    offer = match.takeback_offer
    return View(
        id=match.id,
        game=setup.game,
        options=setup.options,
        rules=setup.rules,
        status=match.status,
        version=match.version,
        ply=match.ply,
        head=match.head,
        seats=[
            SeatView(seat.kind, seat.player, seat.level, seat.guest, match.forfeit_of(index), seat.name)
            for index, seat in enumerate(match.seats)
        ],
        you=None,
        to_act=match.to_act,
        legal_actions=[],
        forced_action=None,
        board=match.state.view(None),
        clock=setup.clock,
        clocks=_clocks(match),
        scores=match.state.scores,
        winners=list(ending.winners) if ending else [],
        places=result.places(match),
        end_reason=ending.reason if ending else None,
        end_detail=result.explain_end(match),
        draw_offer=match.draw_offer,
        takebacks=setup.takebacks,
        takeback_offer=offer.seat if offer else None,
        takeback_agreed=sorted(offer.agreed) if offer else [],
        can_take_back=False,
        paused=match.paused,
        void=match.void,
        rated=unrated is None,
        unrated_reason=unrated,
        unrated_detail=result.UNRATED[unrated] if unrated else None,
        private=setup.private,
        imported=setup.imported,
        from_position=setup.start is not None,
        creator=setup.creator,
        rematch_of=setup.rematch_of,
        tournament=match.tournament,
        created_at=match.created_at,
        updated_at=match.at,
    )


def _clocks(match: Match) -> ClocksView | None:
    if match.setup.clock is None:
        return None
    running = match.on_the_clock
    deadline = None if running is None else timing.deadline(match)
    return ClocksView(list(match.clocks.remaining), running, match.clocks.since, deadline)
