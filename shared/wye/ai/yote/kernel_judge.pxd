cimport cython

from wye.ai.yote.kernel_rules cimport Position, squares

cdef squares BOARD, A_COLUMN, GATHER
cdef int[4] STRIDES
cdef unsigned char[16384] ONES
cdef short[4096] ROW_FILLINGS
cdef short[1024] COLUMN_FILLINGS
cdef short[729 * 6] ROW_PLACES
cdef short[243 * 5] COLUMN_PLACES
cdef int SQUARE_BITS, SQUARE_MASK, HOP, JUMP, DROP, STOP, HUFFING
cdef int COUNTS, MOST, ROW_KINDS, COLUMN_KINDS, RANK, CEILING, MAX_SCORE
cdef int HANDS_AT, STEPS_AT, SAFE_AT, ATTACKS_AT, FORKS_AT, VICTIMS_AT

cdef int ones(squares squares) noexcept
cdef int count(squares squares) noexcept
cdef int column(squares squares, int x) noexcept
cdef squares between(squares one, squares other, int stride) noexcept
cdef squares facing(squares near, squares far, int stride) noexcept

# The lengths of the arrays follow features.py.
@cython.final
cdef class Network:
    cdef short[8424 * 16] first
    cdef short[16 * 48] second
    cdef short[818 * 16] biases
    cdef short[16 * 16] last

@cython.final
cdef class Judge:
    cdef Network network
    cdef int[103] seen

    cpdef void describe(self, Position position, int[::1] seen) noexcept
    @cython.locals(first=cython.p_short, biases=cython.p_short, pooled=cython.short[48])
    @cython.locals(row=cython.short[16], bias=cython.short[16], value=short, floor=short, ceiling=short)
    @cython.locals(across=long, along=long, at=long, total=int, score=cython.longlong)
    cpdef int evaluate(self, Position position) noexcept
    @cython.locals(own=int, other=int, filling=long, start=int, case=int)
    cdef void _look(self, Position position) noexcept
    cdef void _freedom(self, squares own, squares other, int hand, int table, long at) noexcept
    @cython.locals(index=int, square=int, origin=int, grade=int, hangs=int, saves=int)
    cdef void rank(self, Position position) noexcept
    @cython.locals(index=int, square=int, grade=int)
    cdef void _rank_huffs(self, Position position) noexcept
