cimport cython

from wye.ai.yote.kernel_rules cimport Position

cdef int OVER


@cython.final
cdef class Prover:
    cdef int seat, lead

    @cython.locals(child=Position, attacking=bint, index=int)
    cpdef bint forces(self, Position position, int turns) except -1
    @cython.locals(lead=int)
    cdef bint _leads(self, Position position) noexcept
    @cython.locals(index=int)
    cdef bint _keeps(self, Position position) except -1
