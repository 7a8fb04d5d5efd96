"""The server's replies, with the fields that `/docs` describes.

These are not the server's own types, since they must also read what later servers send: unknown fields are
skipped, and a status or a kind is any text. A field that is added here needs a default, for older servers.
"""

from typing import Any

from msgspec import Struct

Event = dict[str, Any]
Options = dict[str, Any]


class Reply(Struct, frozen=True):
    pass


class Clock(Reply, frozen=True):
    initial: int | None = None
    increment: int | None = None
    days: int | None = None


class Clocks(Reply, frozen=True):
    remaining: list[int]
    running: int | None
    at: int
    deadline: int | None


class Seat(Reply, frozen=True):
    kind: str
    player: str | None
    level: int | None
    guest: bool
    forfeited: str | None
    name: str | None
    bot: bool
    rating: int | None
    rating_change: int | None


class View(Reply, frozen=True):
    """A match as you may see it."""

    id: str
    game: str
    options: Options
    status: str
    version: int
    ply: int
    head: str
    seats: list[Seat]
    you: int | None
    to_act: int | None
    legal_actions: list[str]
    forced_action: str | None
    board: dict[str, Any]
    clock: Clock | None
    clocks: Clocks | None
    scores: list[int]
    winners: list[int]
    places: list[int]
    end_reason: str | None
    end_detail: str | None
    draw_offer: int | None
    paused: bool
    rated: bool
    unrated_reason: str | None
    unrated_detail: str | None
    private: bool
    imported: bool
    creator: str | None
    rematch_of: str | None
    created_at: int
    updated_at: int
    events: tuple[Event, ...] = ()
    """From a stream: the events that led to this view."""
    rules: int = 1
    takebacks: bool = False
    takeback_offer: int | None = None
    takeback_agreed: tuple[int, ...] = ()
    can_take_back: bool = False
    void: bool = False
    tournament: str | None = None
    from_position: bool = False

    @property
    def over(self) -> bool:
        return self.status in ("finished", "aborted")


class Ticket(Reply, frozen=True):
    """A request to be paired."""

    id: str
    status: str
    match: str | None
    game: str
    options: Options
    clock: Clock | None
    rated: bool
    bots: bool
    ai_after: int | None
    created_at: int


class TournamentSummary(Reply, frozen=True):
    id: str
    name: str
    game: str
    options: Options
    format: str
    clock: Clock
    rated: bool
    private: bool
    open_to: str
    check_in: bool
    double: bool
    minutes: int | None
    first_move_seconds: int
    pause_seconds: int
    organiser: str
    status: str
    paused: bool
    checking_in: bool
    players: int
    max_players: int
    round: int
    total_rounds: int | None
    starts_at: int | None
    next_round_at: int | None
    ends_at: int | None
    cancel_detail: str | None
    created_at: int
    version: int
    head: str

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")


class TournamentStanding(Reply, frozen=True):
    player: str
    name: str | None
    bot: bool
    rank: int
    points: float
    buchholz: float
    sonneborn_berger: float
    played: int
    rating: int
    status: str
    checked_in: bool
    match: str | None


class BoardSeat(Reply, frozen=True):
    player: str
    name: str | None
    place: int | None
    points: float | None
    no_show: bool


class TournamentBoard(Reply, frozen=True):
    match: str
    status: str
    seats: list[BoardSeat]
    correction: str | None


class TournamentRound(Reply, frozen=True):
    number: int
    matches: list[str]
    byes: list[str]
    boards: list[TournamentBoard]
    method: str
    repeats: int
    note: str | None


class Tournament(TournamentSummary, frozen=True):
    """A tournament with its standings and rounds."""

    organiser_name: str | None
    standings: list[TournamentStanding]
    rounds: list[TournamentRound]
    you: TournamentStanding | None
    cannot_join: str | None


class Totals(Reply, frozen=True):
    played: int
    won: int
    drawn: int
    lost: int


class Rating(Reply, frozen=True):
    game: str
    preset: str
    rating: int
    deviation: int
    provisional: bool
    matches: int


class Member(Reply, frozen=True):
    id: str
    name: str
    guest: bool
    bot: bool
    banned: bool
    created_at: int
    role: str = "member"


class Profile(Member, frozen=True, kw_only=True):
    ratings: list[Rating]


class Session(Profile, frozen=True, kw_only=True):
    token: str


class Named(Reply, frozen=True):
    id: str
    name: str
    bot: bool


class Token(Reply, frozen=True):
    id: str
    kind: str
    name: str
    created_at: int
    play_only: bool = False
    made_by: list[str] = []


class IssuedToken(Token, frozen=True, kw_only=True):
    token: str


class Link(Reply, frozen=True):
    code: str
    path: str
    expires_at: int


class Invitation(Reply, frozen=True):
    id: str
    by: str | None
    note: str
    expires_at: int


class Offer(Reply, frozen=True):
    id: str
    player: Named | None
    bot: bool
    rating: int | None
    game: str
    options: Options
    clock: Clock | None
    rated: bool
    created_at: int


class Lobby(Reply, frozen=True):
    online: list[Named]
    others_online: int
    offers: list[Offer]


class Absence(Reply, frozen=True):
    seat: int
    since: int
    claim_at: int | None


class AlertSettings(Reply, frozen=True):
    kinds: list[str]
    email: str | None
    pending_email: str | None
    by_email: bool
    browsers: list[str]
    push_key: str | None


class Block(Reply, frozen=True):
    player: str
    name: str
    chat_only: bool


class Preferences(Reply, frozen=True):
    invitations: str
    show_online: bool


class Said(Reply, frozen=True):
    id: str
    player: str
    text: str
    at: int


class ChatMessage(Said, frozen=True):
    name: str


class Chat(Reply, frozen=True):
    room: str
    messages: list[ChatMessage]
    phrases: list[str]


class Report(Reply, frozen=True):
    id: str
    at: int
    by: str
    player: str
    match: str | None
    reason: str
    text: str
    message: Said | None = None


class Act(Reply, frozen=True):
    id: str
    at: int
    act: str
    why: str
    by: str | None
    operator: str | None
    player: str | None
    match: str | None
    detail: str


class Voided(Reply, frozen=True):
    voided: list[str]
    left: int


class Leader(Reply, frozen=True):
    rank: int
    id: str
    name: str
    bot: bool
    rating: int
    provisional: bool
    matches: int


class RatingChange(Reply, frozen=True):
    match: str | None
    at: int
    rating: int
    change: int
    provisional: bool
    refund: bool


class Hint(Reply, frozen=True):
    status: str
    ply: int
    action: str | None
    text: str | None
    value: float | None


class Decision(Reply, frozen=True):
    ply: int
    seat: int
    action: str
    best: str
    before: float
    after: float
    loss: float
    label: str


class Point(Reply, frozen=True):
    ply: int
    values: list[float]


class Analysis(Reply, frozen=True):
    decisions: list[Decision]
    graph: list[Point]
    mistakes: list[Decision]
    complete: bool


class Review(Reply, frozen=True):
    status: str
    analysis: Analysis | None


class PublicKey(Reply, frozen=True):
    id: str
    public_key: str
    created_at: int


class AiLevel(Reply, frozen=True):
    level: int
    score: float
    games: int
    rating: int


class GameInfo(Reply, frozen=True):
    name: str
    title: str
    rules_version: int
    seat_counts: list[int]
    has_chance: bool
    options: dict[str, Any]
    presets: dict[str, Options]
    endings: dict[str, str]
    has_lesson: bool = False
    has_puzzles: bool = False
    ai_levels: list[AiLevel] = []


class Position(Reply, frozen=True):
    """A position outside a match."""

    game: str
    options: Options
    rules: int
    status: str
    ply: int
    you: int | None
    to_act: int | None
    legal_actions: list[str]
    board: dict[str, Any]
    scores: list[int]
    winners: list[int]
    events: list[Event]
    chance: str | None


class Candidate(Reply, frozen=True):
    action: str
    text: str
    value: float
    line: list[str]


class Evaluation(Reply, frozen=True):
    id: str
    status: str
    progress: float
    candidates: list[Candidate]
    verdict: Decision | None


class Puzzle(Reply, frozen=True):
    id: str
    game: str
    options: Options
    actions: list[str]
    solution: list[str]
    turns: int
    level: int
    rating: int


class PuzzleStanding(Reply, frozen=True):
    rating: int
    tried: int
    solved: int


class PuzzleOffer(Reply, frozen=True):
    puzzle: Puzzle
    goal: str
    was_solved: bool | None
    standing: PuzzleStanding


class PuzzleVerdict(Reply, frozen=True):
    result: str
    line: list[str]
    standing: PuzzleStanding


class LessonStep(Reply, frozen=True):
    game: str
    step: int
    steps: int
    title: str
    text: str
    task: str
    accepted: list[str]
    view: Position


class LessonVerdict(Reply, frozen=True):
    result: str
    text: str
    view: Position | None = None


class ServerInfo(Reply, frozen=True):
    version: str
    time: int
    compiled: dict[str, bool]
    club_code_needed: bool
    notes: list[str]
    club_name: str = ""
    notice: str = ""
    members_only: bool = False
    chat: bool = False
    mail: bool = False


class Health(Reply, frozen=True):
    status: str
