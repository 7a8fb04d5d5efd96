"""Yspahan: the first week of one game for three, with each use of the dice and each source of points."""

from wye.lessons.model import Lesson, Step

_STEPS = (
    Step(
        title="Roll the dice",
        text="You are Red, a trader with three weeks to score the most points. Each day begins with a roll.",
        task="Roll the white dice.",
        play="yellow:0 roll:112223556",
        misses={".*": "Yellow dice cost gold, and their day will come. Choose Roll."},
        praise="Equal dice share a row. The lowest give camels, the highest gold, and the rest cubes.",
    ),
    Step(
        title="Pick a row of dice",
        text="Each player uses one row a day. Each Sack die gives a cube for the Sack part of the city.",
        task="Pick the Sack row, and place 3 cubes.",
        play="take:sack",
        misses={
            "take:.*": "That is allowed, but the Sack row has the most dice, and so gives the most.",
            ".*": "That use of the dice comes later. Pick the Sack row, and then Place 3 cubes.",
        },
        praise="Those dice leave the tower, so nobody else can have them today.",
    ),
    Step(
        title="Fill a souk",
        text="A souk is a group of shops of one colour. It scores at the end of the week, if it is full.",
        task="Fill a whole souk with your 3 cubes.",
        play="fill:sack-a take:chest fill:chest-a take:camel end",
        misses={".*": "That souk has more than three shops, so it would not be full. Take the smallest."},
        praise="That souk will score 3 points. Blue and Green now pick from the rows that are left.",
    ),
    Step(
        title="Take camels",
        lead="yellow:0 roll:111244566 take:gold take:barrel fill:barrel-a end",
        text="Day 2. Each die in the Camel or Gold row gives one camel or gold. They pay for buildings.",
        task="Take 3 camels.",
        play="take:camel",
        misses={".*": "You need camels to build. Pick the Camel row, and then Take 3 camels."},
        praise="You can afford a building now.",
    ),
    Step(
        title="Build",
        text="You may end a turn by building. A Paddock adds one camel whenever you take camels.",
        task="Build the Paddock.",
        play="build:paddock",
        misses={
            "end": "Buildings help most when they come early. Choose the Paddock.",
            ".*": "That one takes all your gold, which you will want soon. The Paddock costs only camels.",
        },
        praise="Your third, fourth and fifth buildings also score 5 points each, and your sixth scores 10.",
    ),
    Step(
        title="Call the supervisor",
        lead="yellow:0 roll:112234456 take:gold end",
        text="Day 3. Any row can walk the supervisor instead, as many spaces as one of its dice shows.",
        task="Use the dice that show 2 to walk him.",
        play="walk:sack",
        misses={
            "walk:.*": "The number on a die sets the walk, not the number of dice. The Sack dice show 2.",
            ".*": "Not this time. Pick the Sack row, and then Walk 2 spaces.",
        },
        praise="He sends any cube that he stops beside to the caravan, whoever owns it.",
    ),
    Step(
        title="Spoil a souk",
        text="Blue has a full souk to the west. Walking 2 spaces is free; each more or fewer costs 1 gold.",
        task="Stop him beside a blue cube, for free.",
        play="to:w2 walk:camel to:w3",
        misses={
            "to:w4": "That is beside a blue cube, but costs 2 gold. The other one is 2 spaces away.",
            "to:e2": "That cube is Green's. Blue's souk is worth more, and lies on the road to the west.",
            ".*": "No blue cube is beside that space. Go 2 spaces along the road to the west.",
        },
        praise="Blue scores 2 on the caravan, but loses a 4-point souk. Now Blue sends him to your cube!",
    ),
    Step(
        title="Keep your cube",
        text="If you have a camel, you may pay it. Your cube stays, and a new one joins the caravan.",
        task="Keep your souk full.",
        play="keep",
        misses={".*": "Your souk would have a gap, and score nothing. Pay the camel."},
        praise="You score 2 at once. The caravan pays again when it is full, and at the end of each week.",
    ),
    Step(
        title="Buy yellow dice",
        text="Day 4, and your roll. Extra yellow dice cost 1 gold each, and only you can use them.",
        task="Add 1 yellow die.",
        play="yellow:1 roll:112345566:5",
        misses={
            "yellow:0": "The Vase row needs six different numbers, and a yellow die makes that likelier.",
            ".*": "That would spend all your gold. One yellow die is enough today.",
        },
        praise="All six numbers came up, so the rare Vase row has dice. As the roller, you pick first.",
    ),
    Step(
        title="Seize the Vase",
        text="The Vase souks are small and worth the most, since dice so seldom reach that row.",
        task="Place cubes in the Vase souks.",
        play="take:vase",
        misses={".*": "Three Vase dice are too good to leave. Pick the Vase row, and then Place 3 cubes."},
        praise="You have 3 cubes to place, and a choice of souks.",
    ),
    Step(
        title="Choose the best souk",
        text="Each souk shows its points. In a neighbourhood, you must finish one before starting another.",
        task="Get the most points from 3 cubes.",
        play="fill:vase-c take:gold take:camel end",
        misses={".*": "The two small souks make 10 points together. The large one makes 12."},
        praise="That is 12 points, if the souk is still full when the week ends.",
    ),
    Step(
        title="Draw a card",
        lead="yellow:0 roll:111123666 take:gold take:camel end",
        text="Day 5, and only single dice are left. Any row, however poor, can be traded for one card.",
        task="Pick a row, and draw a card.",
        play="draw:sack card:stall",
        also="draw:.*",
        misses={".*": "One die does little that way. Pick either row, and then Draw a card."},
        praise="You drew a Stall. Cards stay hidden until you play them, and cost no dice to play.",
    ),
    Step(
        title="Play a card",
        lead="""end yellow:0 roll:111233666 take:gold end take:barrel put:barrel-b1 put:barrel-b2 end
            draw:sack card:swap end yellow:0 roll:111112666 take:gold""",
        text="Day 7, the last of the week. You have used your dice, and your Barrel souk lacks one cube.",
        task="Play your Stall.",
        play="play:stall",
        misses={".*": "The city is cleared tonight, and a souk with a gap scores nothing. Use the card."},
        praise="A Stall places one cube in any neighbourhood.",
    ),
    Step(
        title="Score the week",
        text="Tonight the full souks and the caravan score. Then all cubes leave the city.",
        task="Finish your Barrel souk, in the east.",
        play="fill:barrel-b take:camel end draw:sack card:gold end",
        misses={".*": "That leaves your Barrel souk unfinished. Put the cube next to your other two there."},
        praise="Souks of 3, 4 and 12 and the caravan give you 22 points. Two more weeks decide the game.",
    ),
)

LESSON = Lesson("yspahan", {"players": 3}, _STEPS)
