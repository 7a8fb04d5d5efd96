cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from wye.ai.yinsh.kernel_board cimport Position

cdef int PLACE, STEPS, SPOTS, MOVES, FLIPS, THREATS, SPOT_KINDS, THREAT_PATTERNS, PATTERN_COUNT
cdef uint64_t MIXER, WORD
cdef uint16_t[528] TURNED, SPOT
cdef uint64_t[528] INNER, BELOW
cdef uint16_t[10240] PAST_MARKERS, BEFORE_RINGS
cdef uint8_t[1024] LOWEST, COUNT, LENGTH
cdef uint8_t[52] POOL_STEP
cdef uint16_t[65536] PATTERN
cdef uint8_t[182] THREAT_KIND, THREAT_SIDE
cdef int[33] LAST_START
cdef uint8_t[27] LONG_LINES


@cython.final
cdef class Judge:
    cdef short[::1] weights, stages
    cdef int64_t[::1] memory
    cdef uint64_t[2] reach
    cdef bint noting
    cdef list noted

    @cython.locals(windows=int64_t, rings=int64_t, threats=int64_t, word=int64_t, slot=int64_t, verdict=int64_t)
    cpdef int score(self, Position position) noexcept
    cdef inline int _weigh(self, int feature) noexcept
    @cython.locals(verdict=int, start=int, rim=int)
    cdef int _verdict(self, Position position, int line) noexcept
    @cython.locals(total=int, points=uint64_t, markers=uint64_t, gaps=uint64_t)
    cdef inline int _threats(self, Position position, int line, int starts) noexcept
    @cython.locals(total=int, moves=int64_t, cell=int64_t, place=int64_t, low=int64_t, high=int64_t)
    @cython.locals(reach=uint64_t, crossed=uint64_t, own=uint64_t, other=uint64_t, ends=uint64_t, span=uint64_t)
    cdef int _rings(self, Position position, int side) noexcept


cdef int _pattern(Position position, int line, int start) noexcept
cdef int _stage(Position position) noexcept
