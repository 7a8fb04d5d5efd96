"""YINSH: moving, flipping, two ways to make a row, defending, and winning."""

from wye.lessons.model import Lesson, Step

_STEPS = (
    Step(
        title="Place your rings",
        lead="e3 g5 c5 c7 g3 f9 i9 j7",
        text="You are White. The players take turns to place five rings each.",
        task="Put your last ring on any empty point.",
        play="f6",
        also=".*",
        praise="Rings near the middle have the most room. Once all ten are down, they start to move.",
    ),
    Step(
        title="Move a ring",
        restart=True,
        lead="e3 g5 c5 c7 g3 f9 i9 j7 f6 d2",
        text="A ring slides along a line as far as you like, but never over another ring.",
        task="Pick a white ring, and move it anywhere.",
        play="e3-e4",
        also=".*",
        praise="Each move leaves a marker of your colour where the ring stood. Five in a row will score.",
    ),
    Step(
        title="Flip a marker",
        lead="g5-g6",
        text="A ring may jump over a marker, and lands just behind it. The marker changes colour.",
        task="Jump over the black marker.",
        play="c5-h5 g6-g7",
        misses={
            "c5-[d-f]5": "That is the right line, but the ring stops short. Go on over the black marker.",
            ".*": "That flips no black marker. Find the white ring that shares a line with it.",
        },
        praise="The marker is white now. No marker is ever safe until it is part of a row.",
    ),
    Step(
        title="Flip a whole run",
        lead="e4-e5 g7-g8 e5-e6 g8-h8",
        text="A few moves later. One jump crosses a whole run of markers, and must stop right after it.",
        task="Flip all three black markers at once.",
        play="g3-g9 c7-c6",
        misses={".*": "That leaves black markers. They lie in one column: use the ring at the foot of it."},
        praise="All four turned over, your own among them. A jump flips both colours.",
    ),
    Step(
        title="Make a row",
        lead="g9-h10 c6-b6",
        text="Column g has four white markers in line, and then a black one.",
        task="Flip that one, to make five in a row.",
        play="h5-f5",
        misses={".*": "That makes no row. Jump across the column, over the black marker on g5 alone."},
        praise="That is a row: five markers of your colour on one line. Rings never count towards it.",
    ),
    Step(
        title="Clear the row",
        text="A row leaves the board at once, and its markers go back to the pool.",
        task="Remove your row.",
        play="xg5-g9",
        praise="Now you collect the point for it.",
    ),
    Step(
        title="Score a ring",
        text="Each row lets you take one of your own rings off the board. Three such rings win the game.",
        task="Take off any white ring.",
        play="xi9",
        also=".*",
        praise="You have one of three. You also have a ring fewer to move, so the leader has it harder.",
    ),
    Step(
        title="Leave the fifth marker",
        lead="b6-b5 e6-e7 f9-f8",
        text="Four markers and your ring stand in column e. A ring leaves a marker when it moves.",
        task="Make a row in column e.",
        play="e7-e9 xe3-e7 xh10",
        also="e7-(?!e2).*",
        misses={
            "e7-e2": "That jumps your own four markers and turns them black. Leave in another direction.",
            ".*": "That makes no row. The fifth marker must lie where your ring on e7 stands.",
        },
        praise="That is the other way to make a row. It and a ring are taken off for you: two of three.",
    ),
    Step(
        title="Break a threat",
        restart=True,
        lead="e3 g4 c5 c7 h4 f9 i9 j7 f6 d2 e3-e4 g4-g5 i9-i10 g5-g6 e4-d4 g6-g7 i10-j10 g7-g8",
        text="A new game. Black has four markers and a ring in column g, and is about to score.",
        task="Stop that row.",
        play="c5-h5",
        also="f6-h6|f6-h8|h4-f4",
        misses={".*": "Black would move the ring on g8 and have five. Flip one of the four black markers."},
        praise="One white marker spoils the line. Look for such threats before every move.",
    ),
    Step(
        title="Win the game",
        restart=True,
        lead="""e3 g5 c5 c7 g3 f9 i9 j7 f6 d2 c5-b5 c7-e9 i9-g7 e9-e5 b5-a5 d2-d9 f6-f4 g5-g6 e3-c1 j7-h7
            a5-b6 h7-i8 b6-d8 f9-c6 c1-b1 d9-c8 f4-h6 xc1-g5 xb1 i8-i5 g3-b3 i5-f2 b3-d5 f2-e1 d8-f10
            xa5-e9 xf10 e1-e2 h6-h4 c8-d8 g7-i7 e2-d2 h4-b4 d2-a2 b4-b2 e5-h8 b2-c2 h8-j10 xe5-i9 xa2""",
        text="Late in a game, you lead by two rings to one. A move can both leave a marker and flip some.",
        task="Find your third row.",
        play="c2-g2 xb2-f2 xd5",
        misses={
            "c2-.*": "That is the right ring. Send it over the three black markers that lie in line with it.",
            ".*": "That makes no row. Look at the ring on c2, and the markers on either side of it.",
        },
        praise="Three rings: you win! If the markers run out first, whoever has scored more rings wins.",
    ),
)

LESSON = Lesson("yinsh", {}, _STEPS)
