cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from wye.ai.yinsh.kernel_board cimport Position

cdef int PLACE, STEPS, SPOTS, MOVES, FLIPS, THREATS, SPOT_KINDS, THREAT_PATTERNS
cdef uint16_t[528] TURNED, SPOT
cdef uint64_t[528] INNER, BELOW
cdef uint16_t[10240] PAST_MARKERS, BEFORE_RINGS
cdef uint8_t[1024] LOWEST, COUNT, LENGTH
cdef uint8_t[52] POOL_STEP
cdef uint16_t[65536] PATTERN
cdef uint8_t[182] THREAT_KIND, THREAT_SIDE
cdef uint16_t[123] WINDOW_LINE, WINDOW_SHIFT, WINDOW_OFFSET
cdef uint64_t[123] WINDOW_POINTS


@cython.final
cdef class Judge:
    cdef short[::1] weights, stages
    cdef uint16_t[300] seen
    cdef uint16_t[124] threats
    cdef uint64_t[2] reach
    cdef int rings_end, threats_end, stage

    @cython.locals(windows=int64_t, rings=int64_t, threats=int64_t)
    cpdef int score(self, Position position) noexcept
    @cython.locals(pattern=int64_t, window=int64_t, markers=uint64_t, gaps=uint64_t)
    cdef void _look(self, Position position) noexcept
    @cython.locals(reach=uint64_t, crossed=uint64_t, own=uint64_t, other=uint64_t, ends=uint64_t, span=uint64_t)
    cdef int _look_at_rings(self, Position position, int side, int count) noexcept
