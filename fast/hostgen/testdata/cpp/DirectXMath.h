// Stands in for DirectXMath, with types of the same names and sizes.
#pragma once

namespace DirectX {
template <class T, int N>
struct Numbers {
    T at[N];
};
using XMFLOAT2 = Numbers<float, 2>;
using XMFLOAT3 = Numbers<float, 3>;
using XMFLOAT4 = Numbers<float, 4>;
using XMINT2 = Numbers<int, 2>;
using XMINT3 = Numbers<int, 3>;
using XMINT4 = Numbers<int, 4>;
using XMUINT2 = Numbers<unsigned, 2>;
using XMUINT3 = Numbers<unsigned, 3>;
using XMUINT4 = Numbers<unsigned, 4>;
using XMFLOAT3X3 = Numbers<float, 9>;
using XMFLOAT3X4 = Numbers<float, 12>;
using XMFLOAT4X3 = Numbers<float, 12>;
using XMFLOAT4X4 = Numbers<float, 16>;
} // namespace DirectX
