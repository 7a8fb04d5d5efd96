cimport cython

from wye.ai.yote.kernel_rules cimport Position, Variant
from wye.envs.kernel_batch cimport Table, Writer

cdef int OVER, PIECES
cdef int[1025] NUMBERS


cdef class GameTable(Table):
    cdef object start
    cdef int limit
    cdef Position position

    cdef void set_up(self)
    cdef void play(self, int code)
    cdef int survey(self) noexcept
    cdef void observe(self, Writer writer) noexcept


@cython.locals(row=int, column=int)
cdef void _plane(Writer writer, long long squares) noexcept
