cimport cython

from wye.ai.yspahan.kernel_rules cimport Position

cdef int ANYWHERE, AT_BOOSTED, AT_CHOOSE, AT_CLOSE, AT_DAWN, AT_ORDER, AT_PAY, AT_PLACE, AT_RANSOM, AT_WALK
cdef int AT_WORK, BOOST, BUILD, CAMEL_ROW, DRAW, END, FILL, FIRST, GOLD_ROW, HOIST, KEEP, MAX_SWAPPED
cdef int NOCAMELS, NOGOLD, PAY_CAMELS, PAY_GOLD, PLAY, PUT, SELLCAMELS, SELLGOLD, SEND, STALL, STOP, SWAP
cdef int TAKE, TO, WALK, WORK, YELLOW
cdef int[14] SOUK_SIZES


@cython.final
cdef class Menu:
    cdef readonly int[80] actions
    cdef readonly int size

    cdef void add(self, int action) noexcept
    cpdef void fill(self, Position position) noexcept
    cdef void add_takes(self, Position position) noexcept
    @cython.locals(may_boost=bint, may_work=bint)
    cdef void add_picks(self, Position position) noexcept
    cdef void add_placements(self, Position position) noexcept
    cdef void add_builds(self, Position position) noexcept
    cdef void add_plays(self, Position position) noexcept


cdef bint playable(Position position, int card) noexcept
cdef int most_camels(Position position, int card) noexcept
cdef int most_gold(Position position, int card) noexcept
