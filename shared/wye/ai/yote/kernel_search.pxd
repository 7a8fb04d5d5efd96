cimport cython

from wye.ai.yote.kernel_judge cimport Judge
from wye.ai.yote.kernel_rules cimport Position

cdef unsigned long long MASK, MIX_A, MIX_B
cdef int JUMP, DROP, DRAW, PASS, NO_ACTION, MOVING, HUFFING, OVER
cdef int LOGIT, WIN, DECIDED, MAX_PLY, RANK, CLOCK_NODES, LOWER, UPPER

@cython.locals(rest=cython.ulonglong, key=cython.ulonglong)
cdef long long key_of(Position position) noexcept

@cython.final
cdef class Search:
    cdef Judge judge
    cdef long long[::1] table
    cdef int[::1] history, killers
    cdef public int[::1] x
    cdef int table_shift
    cdef double deadline
    cdef readonly long long nodes
    cdef public long long node_limit
    cdef readonly bint stopped
    cdef public bint careless

    cpdef int try_action(self, Position position, int action, int depth, int alpha, int beta) except? -32768
    cdef int _descend(self, Position position, Position after, int depth, int alpha, int beta) except? -32768
    cdef int _visit(self, Position position, int depth, int alpha, int beta) except? -32768
    cdef bint _is_late(self) except -1
    @cython.locals(best=int, tries=int, index=int)
    cdef int _settle(self, Position position, int depth, int alpha, int beta) except? -32768
    @cython.locals(
        entry=cython.longlong, narrow=bint, calm=bint, first=int, score=int, standing=int, best=int,
        best_action=int, floor=int, index=int, less=int, bound=int, more=int,
    )
    cdef int _search(self, Position position, int depth, int alpha, int beta) except? -32768
    @cython.locals(index=int, side=int)
    cdef void _order(self, Position position, int first) noexcept
    @cython.locals(best=int, other=int)
    cdef int _pick(self, Position position, int index) noexcept
    @cython.locals(side=int, weight=int, tried=int, place=int)
    cdef void _reward(self, Position position, int index, int depth) noexcept
