cimport cython

from wye.ai.yspahan.kernel_rules cimport Position
from wye.ai.yspahan.kernel_value cimport Judge

cdef int AT_ROLL, OVER
cdef int USEFUL_GOODS
cdef double CAMEL, CARD, COIN, SPARE_GOODS, UNFINISHED, YELLOW_DIE
cdef double[6] INCOME
cdef double[7] PROMISE
cdef int[14] SOUK_SIZES


cdef class RulesOfThumb(Judge):
    cpdef double lead(self, Position position, int seat) noexcept


@cython.locals(turns=int)
cdef double prospects(Position position, int seat) noexcept
cdef double useful(int goods) noexcept
