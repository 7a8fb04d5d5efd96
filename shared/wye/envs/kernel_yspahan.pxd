cimport cython

from wye.ai.yspahan.kernel_menu cimport Menu
from wye.ai.yspahan.kernel_rules cimport Position
from wye.envs.kernel_batch cimport Table, Writer

cdef int AT_CARD, AT_ORDER, AT_PAY, AT_PLACE, AT_RANSOM, AT_ROLL, AT_WALK, DEAL, FIRST, NOBODY, OVER
cdef int PAY_CAMELS, PAY_GOLD, PLAY, SWAP, TO, VERB
cdef int MAX_CUBES, MAX_GOODS, MAX_POINTS, SHOP_COUNT, CARD_KINDS, DECK_SIZE
cdef int[14] SOUK_SIZES, FIRST_SHOPS
cdef int[29 * 2] TOUCHES
cdef int[18 * 1024] NUMBERS
cdef int[13] STEPS
cdef int[9] PAYMENTS


cdef class GameTable(Table):
    cdef Position start, position
    cdef Menu menu
    cdef int white_dice
    cdef int[12] caravan

    cdef void set_up(self)
    cdef void play(self, int code)
    cdef int survey(self) noexcept
    cdef void observe(self, Writer writer) noexcept

    @cython.locals(what=int, shop=int, next_shop=int, place=int)
    cdef void _apply(self, int code) noexcept
    @cython.locals(faces=int)
    cdef int _roll(self, int dice) noexcept
    @cython.locals(place=int, card=int)
    cdef int _draw(self) noexcept
    cdef void _offer_swaps(self, int verb, int held) noexcept
    @cython.locals(best=int, winners=int)
    cdef int _winners(self) noexcept
    cdef int _after_viewer(self, int seat) noexcept
    cdef void _write_city(self, Writer writer) noexcept
    cdef void _write_tower(self, Writer writer) noexcept
    cdef void _write_goods(self, Writer writer) noexcept
    cdef void _write_turn(self, Writer writer) noexcept
    @cython.locals(visiting=bint)
    cdef void _write_pending(self, Writer writer) noexcept


cdef void _write_shop(Writer writer, int shop) noexcept
