cimport cython

cdef int ANYWHERE, AT_BOOSTED, AT_CARD, AT_CHOOSE, AT_CLOSE, AT_DAWN, AT_ORDER, AT_PAY, AT_PLACE, AT_RANSOM
cdef int AT_ROLL, AT_WALK, AT_WORK, BAZAAR, BOOST, BUILD, CAMEL_ROW, CAMELS, CARAVAN, CARAVANSERAI, DEAL
cdef int DRAW, END, FILL, FIRST, GOLD, GOLD_ROW, HAMMAM, HOIST, KEEP, NOBODY, NOCAMELS, NOGOLD, OVER
cdef int PADDOCK, PAY_CAMELS, PAY_GOLD, PLAY, PUT, SELLCAMELS, SEND, SHOP, STALL, STOP, SWAP, TAKE, TO
cdef int UNSEEN, VERB, WALK, WORK, YELLOW
cdef int[64] BIT_COUNTS
cdef int[6] BUILDING_POINTS, CAMEL_COSTS, GOLD_COSTS, SOUKS_BEFORE
cdef int[14] SOUK_POINTS, SOUK_SIZES
cdef int[4] LAST_DAY_TIE_ORDER
cdef int[29 * 29] DISTANCES
cdef int[29 * 2] TOUCHES


@cython.final
cdef class Position:
    cdef public int rules_version, players, rounds_per_week, caravanserai_always
    cdef public int[4] gold, camels, points, built, cards, cargo, top_row, order
    cdef public long long[4] hands
    cdef public int deck, deck_size, discard, discard_size
    cdef public int[6] faces, whites, yellows
    cdef public int[14] cubes, owners
    cdef public int supervisor, loaded, round, turn, turns, player, step
    cdef public int resume, yellow, left, area, face, drawer, paying, visit, next_visit

    cpdef void copy_from(self, Position other) noexcept
    cpdef int actor(self) noexcept
    cpdef int clock(self) noexcept
    cdef int holds(self, int seat, int card) noexcept
    cdef int count(self, int row) noexcept
    cdef bint has_cube(self, int shop) noexcept
    cdef int vacancies(self, int souk) noexcept
    @cython.locals(empty=int, unfinished=int, row=int, souk=int)
    cdef int open_souks(self, int area) noexcept
    cdef int walk_price(self, int space, int face) noexcept
    @cython.locals(found=int, ways=int, building=int)
    cdef int builds(self) noexcept
    cpdef void apply(self, int action) noexcept
    cpdef void roll(self, int white, int yellow) noexcept
    cdef void deal(self, int seat, int card) noexcept
    @cython.locals(haul=int)
    cdef void take(self, int row) noexcept
    cdef void lift_group(self, int row) noexcept
    cdef void place(self, int souk, int shops) noexcept
    cdef void move_supervisor(self, int space) noexcept
    cdef void settle_visit(self, bint keep) noexcept
    cdef void load_caravan(self, int owner, bint earns_card) noexcept
    cdef void draw_card(self, int seat) noexcept
    cdef void spend(self, int card) noexcept
    cdef void play(self, int card) noexcept
    cdef void pay(self, int camels, int gold) noexcept
    cdef void build(self, int building, int waived) noexcept
    cdef void carry_on(self) noexcept
    cdef void begin_turn(self) noexcept
    cdef void end_turn(self) noexcept
    cdef int souk_points(self, int souk) noexcept
    cdef void score_week(self) noexcept
    @cython.locals(by_score=bint)
    cdef void set_order(self) noexcept
