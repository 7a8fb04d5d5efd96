cimport cython

from wye.ai.yote.kernel_rules cimport Position, squares

cdef squares BOARD, A_COLUMN, GATHER
cdef int[4] STRIDES
cdef unsigned char[16384] ONES
cdef short[4096] ROW_PATTERNS
cdef short[1024] COLUMN_PATTERNS
cdef int SQUARE_BITS, SQUARE_MASK, HOP, JUMP, DROP, STOP, HUFFING
cdef int COUNTS, MOST, ROW_KINDS, COLUMN_KINDS, FADE_BITS, RANK
cdef int PIECES_AT, HANDS_AT, ROWS_AT, COLUMNS_AT, STEPS_AT, SAFE_AT, ATTACKS_AT, FORKS_AT, VICTIMS_AT

cdef int ones(squares squares) noexcept
cdef int count(squares squares) noexcept
cdef int column(squares squares, int x) noexcept
cdef squares between(squares one, squares other, int stride) noexcept
cdef squares facing(squares near, squares far, int stride) noexcept

@cython.final
cdef class Judge:
    cdef int[::1] weights
    cdef list trace

    @cython.locals(score=int, pattern=int, case=int, x=int, y=int)
    cpdef int evaluate(self, Position position) noexcept
    cdef int _freedom(self, squares own, squares other, int hand, int table) noexcept
    cdef inline int _weigh(self, int term) noexcept
    @cython.locals(index=int, square=int, origin=int, grade=int, hangs=int, saves=int)
    cdef void rank(self, Position position) noexcept
    @cython.locals(index=int, square=int, grade=int)
    cdef void _rank_huffs(self, Position position) noexcept
