cimport cython

from wye.ai.yote.kernel_endgame cimport Endgame
from wye.ai.yote.kernel_judge cimport Judge
from wye.ai.yote.kernel_rules cimport Position

cdef unsigned long long MASK, MIX_A, MIX_B
cdef int JUMP, DROP, DRAW, NO_ACTION, MOVING, HUFFING, OVER, WIN, DECIDED, RANK
cdef int MAX_PLY, CLOCK_MASK, MARGIN, MARGIN_DEPTH, TRIES, PRUNE_DEPTH, FADE, FADE_BITS, LOWER, UPPER

@cython.locals(rest=cython.ulonglong, key=cython.ulonglong)
cdef long long key_of(Position position) noexcept
cdef int reduction(int index, int depth, bint narrow) noexcept

@cython.final
cdef class Search:
    cdef Judge judge
    cdef Endgame endgame
    cdef long long[::1] table
    cdef int[::1] history, killers
    cdef int table_shift
    cdef double deadline
    cdef readonly long long nodes
    cdef public long long node_limit
    cdef readonly bint stopped
    cdef public bint careless
    cdef public int stall

    cpdef int try_action(self, Position position, int action, int depth, int alpha, int beta) except? -32768
    cdef int _descend(self, Position position, Position after, int depth, int alpha, int beta) except? -32768
    cdef int _visit(self, Position position, int depth, int alpha, int beta) except? -32768
    cdef int _evaluate(self, Position position) noexcept
    cdef int _stall_for(self, Position position) noexcept
    cdef bint _is_late(self) except -1
    @cython.locals(best=int, index=int)
    cdef int _settle(self, Position position, int alpha, int beta) except? -32768
    @cython.locals(
        entry=cython.longlong, narrow=bint, may_prune=bint, poor=bint, first=int, proves=int, score=int,
        best=int, floor=int, index=int, less=int, bound=int,
    )
    cdef int _search(self, Position position, int depth, int alpha, int beta) except? -32768
    cdef bint _is_calm(self, Position position) noexcept
    @cython.locals(index=int, side=int)
    cdef void _order(self, Position position, int first) noexcept
    @cython.locals(best=int, other=int)
    cdef int _pick(self, Position position, int index) noexcept
    @cython.locals(side=int, weight=int, tried=int, place=int)
    cdef void _reward(self, Position position, int index, int depth) noexcept
