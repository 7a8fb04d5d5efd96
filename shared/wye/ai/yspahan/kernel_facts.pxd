cimport cython

from wye.ai.yspahan.kernel_rules cimport Position

cdef int AT_ROLL, CARAVANSERAI, UNSEEN
cdef int[64] BIT_COUNTS
cdef int[14] SOUK_ROWS, SOUK_SIZES, ON_THE_ROAD
cdef int[29 * 14] A_ROLL_AWAY


@cython.final
cdef class Observer:
    cdef int[62] facts
    cdef long noted
    cdef double standing

    cdef void note(self, int value) noexcept
    cdef void observe(self, Position position, int seat) noexcept
    @cython.locals(turns_today=int)
    cdef void note_time(self, Position position, int seat) noexcept
    cdef void note_goods(self, Position position, int seat) noexcept
    @cython.locals(caravanserais=int, riders=int)
    cdef void note_rivals(self, Position position, int seat) noexcept
    cdef void note_board(self, Position position, int seat) noexcept
