cimport cython

from wye.ai.yspahan.kernel_menu cimport Menu
from wye.ai.yspahan.kernel_rules cimport Position
from wye.ai.yspahan.kernel_value cimport Judge

cdef int AT_BOOSTED, AT_CARD, AT_CHOOSE, AT_CLOSE, AT_DAWN, AT_RANSOM, AT_ROLL, BOOST, CAMEL_ROW, CARAVAN
cdef int DEAL, DRAW, END, GOLD, GOLD_ROW, KEEP, OVER, PAY_CAMELS, PAY_GOLD, PLAY, PUT, SELLCAMELS, SELLGOLD
cdef int SEND, SWAP, TAKE, TO, UNSEEN, VERB, WORK
cdef int CARAVANSERAI, DICE, LONGEST_LINE
cdef unsigned long long INCREMENT, MASK, MULTIPLIER
cdef int[11] CHEAPEST_FIRST
cdef int[14] SOUK_SIZES
cdef int[29 * 2] TOUCHES


@cython.final
cdef class Planner:
    cdef public Judge judge
    cdef readonly long long nodes
    cdef readonly Position outcome
    cdef long long most_nodes
    cdef list stack, menus, found
    cdef int[32] path, line
    cdef int length, seat, clock
    cdef double best, window, deadline
    cdef bint thorough
    cdef unsigned long long[5] streams

    cpdef list lines(self, Position position, int cards, double window, long long nodes, double deadline)
    cpdef bint cut_short(self) noexcept
    cpdef list leads(self, Position position)
    @cython.locals(start=Position)
    cpdef void plan(self, Position position, int seat, int cards)
    cdef void explore(self, Position position, int depth, int cards)
    cdef void collect(self, double lead, int depth)
    @cython.locals(menu=Menu, after=Position)
    cdef void branch(self, Position position, int depth, int cards)
    cpdef bint worth_trying(self, Position position, int verb, int what) noexcept
    cpdef void seed(self, unsigned long long seed) noexcept
    cdef int random(self, int stream, int below) noexcept
    cdef int any_card(self, Position position, int seat, int pile) noexcept
    cpdef void deal_unseen(self, Position position) noexcept
    cpdef void advance(self, Position position)
    cpdef void play_until(self, Position position, int clock)


cdef int presumed_action(Position position) noexcept
cdef bint worth_trying_in_haste(Position position, int verb, int what) noexcept
cdef bint caravan_comes_back(Position position) noexcept
cdef bint meets_cube(Position position, int space) noexcept
cdef bint cheaper_row(Position position, int space) noexcept
cdef int best_row(Position position) noexcept
@cython.locals(waivers_are_spare=bint)
cdef int cheapest_card(Position position) noexcept
cdef bint is_first_vacancy(Position position, int shop) noexcept
cdef bint is_last_vacancy(Position position, int shop) noexcept
