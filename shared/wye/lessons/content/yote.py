"""Yoté: dropping, stepping, what a capture earns, defending, attacking, and winning."""

from wye.lessons.model import Lesson, Step

_STEPS = (
    Step(
        title="Drop a piece",
        text="You are Black. Each player has 12 pieces in hand, and wins by taking all of the other's.",
        task="Drop a piece in any pit.",
        play="c3",
        also=".*",
        praise="That is a whole turn. You may drop a piece whenever you have one in hand.",
    ),
    Step(
        title="Step",
        restart=True,
        lead="c3 e5",
        text="Instead of dropping, you may move a piece one pit up, down or sideways, but never diagonally.",
        task="Pick your piece, and move it.",
        play="c3-b3",
        also="c3-..",
        misses={".*": "That drops a new piece. Pick the black piece first, and then a pit next to it."},
        praise="Pieces may move long before your hand is empty, and a piece in hand cannot be taken.",
    ),
    Step(
        title="Capture",
        restart=True,
        lead="b3 d5 a1 d4 f1 f3 a5 c3",
        text="You capture by jumping over a white piece next to yours, into the empty pit straight behind.",
        task="Capture a white piece.",
        play="b3xd3",
        misses={".*": "That takes nothing. Pick your piece on b3, and jump over its white neighbour."},
        praise="The piece that you jumped is gone, and the jump earns you more.",
    ),
    Step(
        title="Huff a second piece",
        text="Each jump earns a huff: you take any other white piece. Your next jump, over d4, is blocked.",
        task="Take the piece that blocks it.",
        play="xd5",
        misses={
            "stop": "You may decline a huff, but this one is worth having. Take the piece behind d4.",
            "xd4": "That is one piece. Take the one behind it, and you can jump d4 as well.",
            ".*": "That piece blocks nothing. To jump d4, you need the pit behind it to be empty.",
        },
        praise="The pit behind d4 is empty now. A good huff opens your next jump.",
    ),
    Step(
        title="Take a bonus turn",
        text="After a turn in which you capture, you play again.",
        task="Use your bonus turn to capture.",
        play="d3xd5 xf3",
        misses={".*": "That takes nothing, and hands the turn to White. Jump from d3 over d4."},
        praise="That jump earned a huff too, which is taken for you. One slip cost White four pieces.",
    ),
    Step(
        title="Defend",
        restart=True,
        lead="c3 e3 a1 d3",
        text="A new game. White threatens to jump from d3 over c3, and would then huff your other piece.",
        task="Stop that jump.",
        play="b3",
        also="c3-..",
        misses={".*": "White could still jump c3 and land on b3. Fill that pit, or step out of the way."},
        praise="A jump needs an empty pit to land in. You can fill that pit, or move away.",
    ),
    Step(
        title="Attack from the edge",
        restart=True,
        lead="f5 b3",
        text="A new game. If you drop next to a white piece, White has the first chance to jump.",
        task="Drop next to it, where you are safe.",
        play="a3",
        misses={
            "b2|b4|c3": "White would jump that piece at once. Find the side with no pit behind you.",
            ".*": "That is safe, but threatens nothing. Try the four pits next to the white piece.",
        },
        praise="White has nowhere to land, while you threaten to jump. Edges and corners are strong.",
    ),
    Step(
        title="Start a chain",
        restart=True,
        lead="a2 e1 a5 c3 f5 b2 f2 f4",
        text="A new game. A piece that has jumped may jump again, and may turn a corner to do so.",
        task="Make the jump that leads to another.",
        play="a2xc2",
        misses={
            "f5xf3": "That captures, but lands next to no white piece. Look at your other jump.",
            ".*": "That takes nothing. You have two jumps: see where each of them lands.",
        },
        praise="Your piece has landed next to another white one, with an empty pit behind it.",
    ),
    Step(
        title="Jump again",
        text="You may stop a chain when you like. The huffs come at its end, one for each jump.",
        task="Make the second jump.",
        play="c2xc4 xf4 xe1",
        misses={".*": "Stopping is allowed, but a second jump takes a piece and earns a second huff."},
        praise="Two jumps earn two huffs, which are taken for you. That makes four pieces in one turn.",
    ),
    Step(
        title="Win the game",
        restart=True,
        lead="""a4 f1 b2 f2 e4 a2 a1 c5 a1xa3 xc5 d2 e2 e5 d1 a2 d1xd3 xe4 e1 d2 b4 a4xc4 xe1 d2xd4 xf2 b5 a1
            c2 f2 f5 e4 f4 d3 d4xd2 xe2 c2-c3 f2-e2""",
        text="Late in a game, White has four pieces left and none in hand. You have three ways to jump.",
        task="Take all four in one turn.",
        play="e5xe3 e3xe1 xa1 xf1",
        misses={
            "..x..": "One jump and its huff take only two. Find the jump that leads to another.",
            ".*": "That takes nothing. Look for two white pieces in line, with a gap between them.",
        },
        praise="Two jumps and two huffs win! If both sides fall to three pieces, either may claim a draw.",
    ),
)

LESSON = Lesson("yote", {}, _STEPS)
