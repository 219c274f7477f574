package hostgen

const rustDefault = `impl Default for %s {
    fn default() -> Self {
        // SAFETY: it holds only numbers.
        unsafe { std::mem::zeroed() }
    }
}`

const rustBytes = `/// Its memory, to be copied into a buffer.
pub fn %s(&self) -> &[u8; %d] {
    // SAFETY: that is its size, and its padding is spelled out.
    unsafe { &*(self as *const Self).cast() }
}`

const rustBool = `/// HLSL's bool, which takes four bytes. Zero is false.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq%s)]
pub struct Bool32(pub u32);

impl From<bool> for Bool32 {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}`

const rustHalf = `/// The bits of a 16-bit float. One made from an f32 is rounded to the nearest.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq%s)]
pub struct Float16(pub u16);

impl From<f32> for Float16 {
    fn from(value: f32) -> Self {
        let sign = (value.to_bits() >> 16) & 0x8000;
        let magnitude = match value.abs().to_bits() {
            0x7f80_0001.. => 0x7e00,
            0x4780_0000.. => 0x7c00,
            0..=0x387f_ffff => (value.abs() + 0.5).to_bits(),
            bits => (bits - 0x3800_0000 + 0xfff + ((bits >> 13) & 1)) >> 13,
        };
        Self((sign | magnitude) as u16)
    }
}`

const rustUnalignedFrom = `impl From<%[2]s> for %[1]s {
    fn from(value: %[2]s) -> Self {
        // SAFETY: Self is bytes, and no larger than the value.
        unsafe { std::mem::transmute_copy(&value) }
    }
}`

const rustUnalignedGet = `impl %[1]s {
    /// The value.
    pub fn get(&self) -> %[2]s {
        let mut value = std::mem::MaybeUninit::<%[2]s>::zeroed();
        // SAFETY: the value holds only numbers, and is at least as large as Self.
        unsafe {
            value.as_mut_ptr().cast::<Self>().write(*self);
            value.assume_init()
        }
    }
}`

const rustPadded = `/// H + 1 values with P bytes between them. Nothing follows the last, since
/// the next member may be there. Index it, or make one from an array.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaddedArray<T, const H: usize, const P: usize> {
    head: [PaddedSlot<T, P>; H],
    last: T,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct PaddedSlot<T, const P: usize>(T, [u8; P]);

impl<T, const H: usize, const P: usize> PaddedArray<T, H, P> {
    /// The number of values.
    pub const LEN: usize = H + 1;

    /// The values, in order.
    pub fn iter(&self) -> impl std::iter::DoubleEndedIterator<Item = &T> {
        let head = self.head.iter().map(|slot| &slot.0);
        head.chain([&self.last])
    }

    /// The values, in order, to be changed.
    pub fn iter_mut(&mut self) -> impl std::iter::DoubleEndedIterator<Item = &mut T> {
        let head = self.head.iter_mut().map(|slot| &mut slot.0);
        head.chain([&mut self.last])
    }
}

impl<T, const H: usize, const P: usize> std::ops::Index<usize> for PaddedArray<T, H, P> {
    type Output = T;

    fn index(&self, i: usize) -> &T {
        if i == H {
            return &self.last;
        }
        &self.head[i].0
    }
}

impl<T, const H: usize, const P: usize> std::ops::IndexMut<usize> for PaddedArray<T, H, P> {
    fn index_mut(&mut self, i: usize) -> &mut T {
        if i == H {
            return &mut self.last;
        }
        &mut self.head[i].0
    }
}

impl<T, const N: usize, const H: usize, const P: usize> From<[T; N]> for PaddedArray<T, H, P>
where
    T: Copy,
{
    fn from(values: [T; N]) -> Self {
        const { assert!(N == H + 1, "the array has the wrong length") };
        Self {
            head: std::array::from_fn(|i| PaddedSlot(values[i], [0; P])),
            last: values[H],
        }
    }
}`

// rustPaddedPod is written by hand, since bytemuck derives nothing for generic types.
const rustPaddedPod = `// SAFETY: the values are Pod, and each P is a multiple of T's alignment, so no padding is hidden.
#[rustfmt::skip]
unsafe impl<T: bytemuck::Pod, const H: usize, const P: usize> bytemuck::Pod for PaddedArray<T, H, P> {}
#[rustfmt::skip]
unsafe impl<T: bytemuck::Pod, const H: usize, const P: usize> bytemuck::Zeroable for PaddedArray<T, H, P> {}`

// rustLayoutMacro does for the compact form what the plain form spells out for each struct.
const rustLayoutMacro = `/// Asserts a struct's size and offsets, and gives it a zeroed default and as_bytes.
macro_rules! dxabi_layout {
    ($name:ident: $size:literal $(, $field:ident: $offset:literal)*) => {
        const _: () = {
            assert!(std::mem::size_of::<$name>() == $size);
            $(assert!(std::mem::offset_of!($name, $field) == $offset);)*
        };

        impl Default for $name {
            fn default() -> Self {
                // SAFETY: it holds only numbers.
                unsafe { std::mem::zeroed() }
            }
        }

        impl $name {
            /// Its memory, to be copied into a buffer.
            pub fn as_bytes(&self) -> &[u8; $size] {
                // SAFETY: that is its size, and its padding is spelled out.
                unsafe { &*(self as *const Self).cast() }
            }
        }
    };
}`

const rustBitOr = `impl std::ops::BitOr for %s { type Output = Self; fn bitor(self, other: Self) -> Self { Self(self.0 | other.0) } }`
