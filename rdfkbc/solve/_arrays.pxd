"""Copies between NumPy arrays and the C++ vectors in which the kernels keep their state."""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy
from libcpp.vector cimport vector


cdef inline int copy_from(void* target, array, dtype) except -1:
    import numpy
    array = numpy.ascontiguousarray(array, dtype)
    if array.nbytes:
        memcpy(target, <void*> <size_t> array.ctypes.data, array.nbytes)
    return 0


cdef inline int load_flags(vector[uint8_t]& target, array) except -1:
    target.resize(len(array))
    return copy_from(target.data(), array, "uint8")


cdef inline int load_ints(vector[int]& target, array) except -1:
    target.resize(len(array))
    return copy_from(target.data(), array, "int32")


cdef inline int load_longs(vector[int64_t]& target, array) except -1:
    target.resize(len(array))
    return copy_from(target.data(), array, "int64")


cdef inline object to_array(const void* source, size_t length, dtype):
    import numpy
    array = numpy.empty(length, dtype)
    if length:
        memcpy(<void*> <size_t> array.ctypes.data, source, array.nbytes)
    return array
