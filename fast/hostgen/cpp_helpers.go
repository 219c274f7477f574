package hostgen

const cppHalf = `// A 16-bit float. One made from a float is rounded to the nearest.
struct Float16 {
    std::uint16_t bits;

    Float16() = default;
    Float16(float value) {
        std::uint32_t u;
        std::memcpy(&u, &value, sizeof u);
        const std::uint32_t sign = (u >> 16) & 0x8000u;
        u &= 0x7fffffffu;
        if (u >= 0x47800000u) { // infinite or NaN
            u = u > 0x7f800000u ? 0x7e00u : 0x7c00u;
        } else if (u < 0x38800000u) { // subnormal
            value = (sign ? -value : value) + 0.5f;
            std::memcpy(&u, &value, sizeof u);
        } else {
            u = (u - 0x38000000u + 0xfffu + ((u >> 13) & 1u)) >> 13;
        }
        bits = std::uint16_t(sign | u);
    }
};`

const cppPadded = `// N values that lie Stride bytes apart. Nothing follows the last, since the next member may be there.
template <class T, std::size_t N, std::size_t Stride>
class PaddedArray {
    template <class Array, class Value>
    struct Iterator {
        using iterator_category = std::forward_iterator_tag;
        using value_type = T;
        using difference_type = std::ptrdiff_t;
        using pointer = Value*;
        using reference = Value&;

        Array* array;
        std::size_t index;

        Value& operator*() const { return (*array)[index]; }
        Value* operator->() const { return &(*array)[index]; }
        Iterator& operator++() { ++index; return *this; }
        Iterator operator++(int) { return {array, index++}; }
        bool operator==(const Iterator& other) const { return index == other.index; }
        bool operator!=(const Iterator& other) const { return index != other.index; }
    };

public:
    using value_type = T;
    using iterator = Iterator<PaddedArray, T>;
    using const_iterator = Iterator<const PaddedArray, const T>;

    PaddedArray() = default;
    PaddedArray(std::initializer_list<T> values) : head_(), last_() {
        assert(values.size() <= N);
        for (std::size_t i = 0; i < N && i < values.size(); ++i) {
            (*this)[i] = values.begin()[i];
        }
    }

    static constexpr std::size_t size() { return N; }
    T& operator[](std::size_t i) { return i == N - 1 ? last_ : head_[i].value; }
    const T& operator[](std::size_t i) const { return i == N - 1 ? last_ : head_[i].value; }
    iterator begin() { return {this, 0}; }
    iterator end() { return {this, N}; }
    const_iterator begin() const { return {this, 0}; }
    const_iterator end() const { return {this, N}; }

private:
    struct Slot {
        T value;
        std::uint8_t pad[Stride - sizeof(T)];
    };
    Slot head_[N - 1];
    T last_;
};`

const cppUnaligned = `// A T where it lacks its usual alignment or tail padding. It converts to and from a T.
template <class T, std::size_t Size>
class Unaligned {
public:
    Unaligned() = default;
    Unaligned(const T& value) { std::memcpy(bytes_, &value, Size); }

    operator T() const { return get(); }
    T get() const {
        T value = T();
        std::memcpy(static_cast<void*>(&value), bytes_, Size);
        return value;
    }

private:
    std::uint8_t bytes_[Size];
};`

const cppInputLayout = `// inputLayout<D3D12_INPUT_ELEMENT_DESC>(kInputElements) describes per-vertex data in slot 0.
template <class Desc, std::size_t N>
std::array<Desc, N> inputLayout(const InputElement (&elements)[N]) {
    std::array<Desc, N> descs{};
    for (std::size_t i = 0; i < N; ++i) {
        descs[i].SemanticName = elements[i].semantic;
        descs[i].SemanticIndex = elements[i].index;
        descs[i].Format = static_cast<decltype(descs[i].Format)>(elements[i].format);
        descs[i].AlignedByteOffset = elements[i].offset;
    }
    return descs;
}`

const cppVertexLayout = `// inputLayout<D3D12_INPUT_ELEMENT_DESC>(kInputElements) gives the array for a pipeline.
template <class Desc, std::size_t N>
std::array<Desc, N> inputLayout(const VertexElement (&elements)[N]) {
    std::array<Desc, N> descs{};
    for (std::size_t i = 0; i < N; ++i) {
        const VertexElement& e = elements[i];
        descs[i] = {e.semantic, e.index, static_cast<decltype(descs[i].Format)>(e.format), e.slot, e.offset,
                    static_cast<decltype(descs[i].InputSlotClass)>(e.perInstance), e.perInstance};
    }
    return descs;
}`
