cimport cython

from wye.ai.yinsh.kernel_board cimport Position

cdef int REMOVE_ROW, OVER


@cython.final
cdef class Prover:
    cdef int seat
    cdef int[::1] actions, killers
    cdef list spares

    @cython.locals(child=Position, attacking=bint, index=int, end=int)
    cpdef bint forces(self, Position position, int turns, int ply, int first) noexcept
