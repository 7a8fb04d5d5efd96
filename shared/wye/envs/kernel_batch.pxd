cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

cdef uint64_t WORD, GAMMA, FIRST_MIXER, SECOND_MIXER


@cython.final
cdef class Dice:
    cdef uint64_t state

    @cython.locals(bits=uint64_t)
    cpdef int randrange(self, int n) noexcept


@cython.final
cdef class Writer:
    cdef float[::1] cells
    cdef Py_ssize_t at

    cdef void mark(self, int index) noexcept
    @cython.locals(cell=Py_ssize_t)
    cdef void mark_run(self, int index, int length) noexcept
    cdef void skip(self, int size) noexcept
    cdef void one_hot(self, int index, int size) noexcept
    cdef void share(self, double count, double most) noexcept


cdef class Table:
    cdef Dice dice
    cdef readonly uint64_t first_dice
    cdef readonly list history
    cdef int[256] numbers, codes
    cdef int offered, chosen, seat, plies

    cdef void set_up(self)
    cdef void play(self, int code)
    cdef int survey(self) noexcept
    cdef void observe(self, Writer writer) noexcept
    cdef void offer(self, int number, int code) noexcept
    cpdef void restart(self)


@cython.locals(table=Table, row=Py_ssize_t, place=int)
cpdef Py_ssize_t choose(list tables, const int64_t[::1] actions)
@cython.locals(table=Table, row=Py_ssize_t)
cpdef void advance(
    list tables, int max_plies, uint8_t[::1] winners, uint8_t[::1] terminated, uint8_t[::1] truncated
)
@cython.locals(table=Table, writer=Writer, width=Py_ssize_t, row=Py_ssize_t, place=int)
cpdef void show(list tables, float[::1] observations, int8_t[::1] masks, int64_t[::1] seats)
