cimport cython

from wye.ai.yspahan.kernel_rules cimport Position

cdef int AT_ROLL, CARAVANSERAI, HAMMAM, HOIST, UNSEEN
cdef int[64] BIT_COUNTS
cdef int[4] CORNER_SHOPS
cdef int[6] CAMEL_COSTS, GOLD_COSTS, SOUKS_BEFORE
cdef int[29 * 14 * 64] WALKS
cdef int[14] SOUK_POINTS, SOUK_ROWS, SOUK_SIZES, ON_THE_ROAD
cdef int[29 * 14] A_ROLL_AWAY


@cython.final
cdef class Observer:
    cdef int[101] facts
    cdef int[4] walks, raids, wanted
    cdef long noted
    cdef double standing

    cdef inline void note(self, int value) noexcept
    cdef void observe(self, Position position, int seat) noexcept
    @cython.locals(turns_today=int)
    cdef void note_time(self, Position position, int seat) noexcept
    cdef void note_goods(self, Position position, int seat) noexcept
    @cython.locals(caravanserais=int, riders=int)
    cdef void note_rivals(self, Position position, int seat) noexcept
    cdef void note_board(self, Position position, int seat) noexcept
    @cython.locals(affordable=int)
    cdef void note_means(self, Position position, int seat) noexcept
    cdef void note_rival(self, Position position, int rival) noexcept
    @cython.locals(picks=int, faces=int, best=int, raids=int, dice=int, walks=int, price=int)
    cdef void note_chances(self, Position position, int seat) noexcept
    cdef void note_corners(self, Position position, int seat) noexcept


cdef int next_rival(Position position, int seat) noexcept
cdef int widen(int walks, int steps) noexcept
cdef int finish(Position position, int seat, int row, int cubes) noexcept
