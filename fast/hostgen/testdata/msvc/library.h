// The little of the C++ standard library that generated code uses, with the layouts
// that Microsoft's has.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define assert(condition) ((void)0)

namespace std {
using ::int16_t;
using ::int32_t;
using ::int64_t;
using ::int8_t;
using ::ptrdiff_t;
using ::size_t;
using ::uint16_t;
using ::uint32_t;
using ::uint64_t;
using ::uint8_t;

void* memcpy(void*, const void*, size_t);

struct forward_iterator_tag {};

template <class T, size_t N>
struct array {
    T elements[N];
    T& operator[](size_t i) { return elements[i]; }
};

template <class T>
class initializer_list {
    const T *first, *last;

public:
    const T* begin() const { return first; }
    size_t size() const { return size_t(last - first); }
};
} // namespace std
