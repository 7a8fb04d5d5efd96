cimport cython

from wye.ai.yote.kernel_rules cimport Position, squares

cdef squares BOARD
cdef squares[30] SQUARES
cdef int[4] STRIDES
cdef int[67] NUMBER_OF
cdef int[4 * 30] CHOOSE
cdef long FOURS, PAIRS

@cython.final
cdef class Endgame:
    cdef long long[::1] fours, won, lost
    cdef unsigned char[::1] lengths, changed
    cdef squares[30] gains
    cdef readonly int turns
    cdef readonly bint finished

    cpdef void grow(self) noexcept
    cpdef int turns_to_win(self, Position position) noexcept
    @cython.locals(after=long, target=squares, targets=squares, news=squares)
    cdef void _attack(self, long index) noexcept
    @cython.locals(target=squares, news=squares)
    cdef void _defend(self, long index) noexcept
    cdef void _record(self, long index, long one, squares others, int side) noexcept

@cython.locals(place=long, size=long)
cdef long rank(squares pieces) noexcept
cdef squares shift(squares pieces, int stride) noexcept
@cython.locals(found=squares)
cdef squares landings(squares pieces, squares over, squares empty) noexcept
@cython.locals(found=squares)
cdef squares exposed(squares empty, squares four) noexcept
cdef squares all_but_blockers(squares targets) noexcept
