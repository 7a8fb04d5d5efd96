cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from wye.ai.yinsh.kernel_board cimport Position

# The lengths of the arrays follow features.py: 8,418 rows, 260 stages, and 5 kinds of piece.
cdef int PLACE, STEPS, CEILING, MAX_SCORE, PLACES_AT, GAPS_AT, MARKERS_AT, RINGS_AT
cdef uint64_t MIXER, WORD
cdef uint16_t[10240] PAST_MARKERS, BEFORE_RINGS
cdef uint8_t[1024] LOWEST, COUNT, LENGTH
cdef uint8_t[52] POOL_STEP
cdef uint16_t[15625] WINDOW_ROWS
cdef uint16_t[65536] WINDOW
cdef uint8_t[16] PIECE
cdef int64_t[85 * 4] CROSSINGS
cdef uint8_t[33] SIZE


@cython.final
cdef class Network:
    cdef short[8418 * 16] first
    cdef short[16 * 80] second
    cdef short[260 * 16] biases, last


@cython.final
cdef class Judge:
    cdef Network network
    cdef int64_t[33 * 64] words
    cdef short[33 * 64 * 160] shares
    cdef int64_t[33] starts
    cdef int[50] rows, places

    @cython.locals(word=int64_t, slot=int64_t, home=int64_t, turned=int64_t, last=int64_t, at=int64_t)
    @cython.locals(crossing=int64_t, value=short, floor=short, ceiling=short, total=int, score=int64_t)
    @cython.locals(shares=cython.p_short, pooled=cython.short[80], row=cython.short[16])
    cpdef int score(self, Position position) noexcept
    @cython.locals(at=int, index=int)
    cpdef void describe(self, Position position, int[::1] seen) noexcept
    @cython.locals(position=Position, index=int)
    cpdef list owners(self)
    @cython.locals(index=int, at=int64_t, source=int64_t)
    @cython.locals(first=cython.p_short, shares=cython.p_short, row=cython.short[16])
    cdef void _work_out(self, Position position, int line, int64_t start) noexcept
    @cython.locals(size=int, own=int, other=int, rings=int, markers=int, stops=int, jumps=int, spans=int)
    @cython.locals(left=int, place=int, side=int, ends=int, span=int, ways=int, count=int, start=int)
    cdef int _list_rows(self, Position position, int line) noexcept


cdef int _census(int own, int other, int places) noexcept
cdef int _stage(Position position) noexcept
