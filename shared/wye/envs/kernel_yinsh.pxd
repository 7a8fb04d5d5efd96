cimport cython

from wye.ai.yinsh.kernel_board cimport Position
from wye.envs.kernel_batch cimport Table, Writer

cdef int SIDE, PLANE, REMOVE_ROW, OVER, REMOVAL, MARKERS
cdef int[1024] LOWEST
cdef int[2 * (256 * 33 + 1)] NUMBERS
cdef int[11] COLUMN_STARTS, COLUMN_SIZES


cdef class GameTable(Table):
    cdef int target
    cdef Position start, later, position
    cdef int[::1] found

    cdef void set_up(self)
    cdef void play(self, int code)
    @cython.locals(removal=int)
    cdef int survey(self) noexcept
    @cython.locals(markers=int, side=int)
    cdef void observe(self, Writer writer) noexcept
