cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from wye.ai.yinsh.kernel_board cimport Position
from wye.ai.yinsh.kernel_judge cimport Judge

cdef int WIN, DECIDED, INFINITY, MARGIN, NODES_A_GLANCE, AT_LEAST, AT_MOST, FIRST, PLACE, MOVE, OVER, ACTIONS
cdef uint8_t[2048] REDUCTION


@cython.final
cdef class Searcher:
    cdef Judge judge
    cdef readonly int64_t nodes
    cdef readonly int depth
    cdef int64_t most_nodes, next_glance, slots
    cdef double deadline
    cdef bint stopped
    cdef uint64_t[::1] table
    cdef int[::1] history, actions, ranks, killers
    cdef list spares

    @cython.locals(child=Position, action=int, whim=int, depth=int, alpha=int, value=int, cut=int, left=int)
    cpdef tuple run(self, Position root, actions, whims, int most_depth)
    @cython.locals(child=Position, action=int, depth=int, left=int)
    cpdef list weigh(self, Position root, actions, int most_depth)
    cdef inline int _after(self, Position position, Position child, int depth, int alpha, int beta, int ply, int first) noexcept
    @cython.locals(child=Position, key=uint64_t, entry=uint64_t, favourite=int, score=int, known=int, best=int, cut=int, moving=bint, narrow=bint, left=int)
    cdef int _search(self, Position position, int depth, int alpha, int beta, int ply, int first) noexcept
    cdef void _rank(self, Position position, Position child, int depth, int favourite, int ply, int first, int end) noexcept
    cdef inline int _pick(self, int index, int end) noexcept
    cdef void _reward(self, int seat, int depth, int ply, int first, int index) noexcept
    cdef void _glance(self) noexcept


cdef int _final(Position position, int ply) noexcept
cdef int _reduction(int depth, int tried, bint narrow) noexcept
cdef int _without(int score, int whim) noexcept
cdef int _without_plies(int score, int plies) noexcept
