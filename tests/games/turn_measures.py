"""Why each game's turns end: counts that every action within a turn lowers. See `kit.check_turns_end`."""

from tests.games import kit

YSPAHAN_STAGES = {"dawn": 6, "roll": 5, "choose": 4, "boosted": 3, "walk": 2, "order": 1}


def yinsh(board):
    """A move leads to a row, and each row costs a ring."""
    return sum(map(len, board["rings"])), board["phase"] == "move", board["phase"] == "remove_row"


def yote(board):
    """Each jump and huff takes a piece, and a chain stops once."""
    return sum(square != "." for row in board["rows"] for square in row), board["phase"] == "chain"


def yspahan(board):
    """The deck is remade only as a stage or a visit ends. Otherwise each play uses up a card within reach."""
    step, pending = board["step"], board["pending"]
    player = board["seats"][board["order"][board["turn"]]]
    return (
        YSPAHAN_STAGES.get(pending.get("resume", step), 0),
        len(pending.get("visits", ())),
        board["deck"] + player["cards"],
        pending.get("left", 0) + (step in ("card", "pay")),
    )


def hoarder(state, rng):
    """Mostly builds the Caravanserai, then draws cards and keeps them, so that the deck runs out."""
    goods = state.view(None)["seats"][state.to_act]
    saving = ("build:caravanserai", "take:camel" if goods["camels"] < 3 else "take:gold")
    if min(goods["camels"], goods["gold"]) >= 3:
        saving = ("build:caravanserai", "work:")
    wishes = ("draw:",) if "caravanserai" in goods["buildings"] else saving
    legal = state.legal_actions()
    wanted = [action for wish in (*wishes, "end", "yellow:0") for action in legal if action.startswith(wish)]
    return wanted[0] if wanted and rng.random() < 0.8 else rng.choice(legal)


def measure(game):
    """A game that has no measure here must end its turn with every action."""
    return {"yinsh": yinsh, "yote": yote, "yspahan": yspahan}.get(game.name, lambda board: ())


def player(game):
    """The way of playing that is likeliest to reach a turn without end."""
    return hoarder if game.name == "yspahan" else kit.any_action
