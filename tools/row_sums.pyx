# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False
"""The two loops of tools/fitting.py that NumPy runs ten times slower. Rows are 16 wide."""


def gather(float[:, :, ::1] sums, float[:, ::1] table, int[:, :] rows, int[::1] owners):
    """Add `table[rows[sample, slot]]` to `sums[sample, owners[slot]]`."""
    cdef Py_ssize_t sample, slot
    for sample in range(rows.shape[0]):
        for slot in range(rows.shape[1]):
            add(&sums[sample, owners[slot], 0], &table[rows[sample, slot], 0])


def scatter(float[:, :, ::1] sums, float[:, ::1] table, int[:, :] rows, int[::1] owners):
    """Add `sums[sample, owners[slot]]` to `table[rows[sample, slot]]`."""
    cdef Py_ssize_t sample, slot
    for sample in range(rows.shape[0]):
        for slot in range(rows.shape[1]):
            add(&table[rows[sample, slot], 0], &sums[sample, owners[slot], 0])


cdef inline void add(float* target, float* source) noexcept:
    cdef float[16] total  # a copy that overlaps neither, so that the C compiler may use vectors
    cdef Py_ssize_t unit
    for unit in range(16):
        total[unit] = target[unit] + source[unit]
    for unit in range(16):
        target[unit] = total[unit]
