cimport cython

from wye.ai.yspahan.kernel_facts cimport Observer
from wye.ai.yspahan.kernel_rules cimport Position

# The lengths of the arrays follow facts.py: 101 facts with 714 values in all, and layers of 128 and 16.
cdef int CEILING, FACT_COUNT, FIRST_SCALE, NARROW, OVER, SECOND_SCALE, WIDTH
cdef int[101] HIGHEST, FIRST_ROWS


cdef class Judge:
    cpdef double lead(self, Position position, int seat) noexcept


@cython.final
cdef class Network:
    cdef short[714 * 128] first
    cdef short[16 * 128] second
    cdef int[16] biases
    cdef double[16] last


cdef class Fitted(Judge):
    cdef Network network
    cdef Observer observer
    cdef public double foresight
    cdef readonly double standing
    cdef int[101] changed
    cdef int[4 * 101] known
    cdef short[4 * 128] sums
    cdef short[128] active

    cpdef double lead(self, Position position, int seat) noexcept
    @cython.locals(first=cython.p_short, sums=cython.p_short, facts=cython.p_int, known=cython.p_int)
    @cython.locals(changes=long, offset=long, old=long, new=long)
    cdef void update(self, long seat) noexcept
    @cython.locals(second=cython.p_short, sums=cython.p_short, active=cython.p_short)
    @cython.locals(floor=short, ceiling=short, total=int)
    cdef double outlook(self, long seat) noexcept
    cpdef bytes observed(self)
