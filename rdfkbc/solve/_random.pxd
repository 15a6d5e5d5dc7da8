"""SplitMix64 (Steele, Lea and Flood, 2014): each kernel owns its state, so a seed gives the same run anywhere."""

from libc.stdint cimport uint64_t


cdef inline uint64_t draw(uint64_t* state) noexcept:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = state[0]
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline int below(uint64_t* state, int limit) noexcept:
    return <int> (((draw(state) >> 32) * <uint64_t> limit) >> 32)


cdef inline double uniform(uint64_t* state) noexcept:
    """Strictly between 0 and 1."""
    return ((draw(state) >> 12) + 0.5) * 2.220446049250313e-16
