cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t

cdef int PLACE, MOVE, REMOVE_ROW, REMOVE_RING, OVER, PASS, MARKER, RING, FLIP
cdef uint64_t MIXER, WORD
cdef uint16_t[528] HOME, TURNED
cdef uint64_t[528] INNER
cdef uint16_t[10240] PAST_MARKERS, BEFORE_RINGS
cdef uint8_t[1024] LOWEST, ROW_STARTS
cdef uint64_t[80] TOGGLE


@cython.final
cdef class Position:
    cdef uint64_t[33] lines
    cdef uint64_t[2] inner
    cdef int[10] rings
    cdef int[2] ring_count
    cdef readonly int[2] needs
    cdef readonly int phase, seat, mover, pool, blitz

    @cython.locals(seat=int, line=int, place=int, ring=int, starts=int)
    cdef int generate(self, int[::1] found, int count) noexcept
    cpdef void follow(self, Position before, int action) noexcept
    cpdef void play(self, int action) noexcept
    cpdef int lead(self) noexcept
    @cython.locals(key=uint64_t)
    cpdef uint64_t key(self) noexcept

    @cython.locals(ends=uint64_t, table=uint64_t)
    cdef int _ring_moves(self, int seat, int[::1] found, int count) noexcept
    @cython.locals(between=uint64_t, crossed=uint64_t)
    cdef int _move(self, int seat, int start, int end) noexcept
    cdef void _settle(self) noexcept
    cdef inline int _rows_along(self, int cell) noexcept
    cdef inline int _rows_across(self, int cell) noexcept
    cdef inline void _toggle(self, int piece, int cell) noexcept
    cdef inline void _toggle_marker(self, int seat, int cell) noexcept
    cdef inline void _add_ring(self, int seat, int cell) noexcept
    cdef inline void _relabel_ring(self, int seat, int old, int new) noexcept


@cython.locals(child=Position, total=uint64_t)
cdef uint64_t _perft(Position position, list spares, int depth, int[::1] found, int first) noexcept

@cython.locals(start=Position, position=Position, current=Position, found=int[::1], count=uint64_t)
cpdef list playouts(state, int games, uint64_t seed)
