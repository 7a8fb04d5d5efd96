cimport cython

ctypedef long long squares

cdef squares BOARD
cdef squares[40] SQUARE
cdef int[4] STRIDES
cdef int[67] SQUARE_OF
cdef int SQUARE_BITS, SQUARE_MASK, FEW_PIECES
cdef int STEP, HOP, JUMP, DROP, HUFF, STOP, DRAW, PASS
cdef int MOVING, CHAINING, HUFFING, OVER

cdef squares shift(squares squares, int stride) noexcept
cdef squares landings(squares pieces, squares over, squares empty) noexcept

@cython.final
cdef class Variant:
    cdef bint mandatory_capture, multi_jump, bonus_turn, jump_own, mandatory_huff
    cdef bint blocked_passes, blocked_loses, draw_is_claimed
    cdef int patience

@cython.final
cdef class Position:
    cdef Variant variant
    cdef Position next
    cdef readonly squares mine, theirs, jumper
    cdef readonly int seat, phase, huffs, my_hand, their_hand, my_count, their_count, patience, result
    cdef int size, ply
    cdef int[64] actions, ranks

    cpdef squares my_landings(self) noexcept
    cdef squares their_landings(self) noexcept
    cdef bint may_claim(self) noexcept
    cdef void generate(self, bint only_jumps) noexcept
    cpdef Position play(self, int action)
    cdef Position _copy(self)
    cdef void _capture(self, squares victim, squares landing) noexcept
    cdef void _offer_huffs(self, int huffs) noexcept
    cdef void _end_turn(self, int patience, bint again) noexcept
    cdef void _finish(self, int result) noexcept
    cdef bint _few_pieces(self) noexcept
    cdef bint _is_stuck(self) noexcept
    cdef void _add_quiet_actions(self) noexcept
    cdef void _add_leaps(self, int kind, squares pieces, squares over) noexcept
    cdef void _add(self, int kind, squares targets) noexcept
