// Stands in for glam, with types of the same names, sizes and alignments.
macro_rules! types {
    ($($name:ident: $numbers:ty, $align:literal;)*) => {$(
        #[repr(C, align($align))]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name(pub $numbers);
    )*};
}

types! {
    Vec2: [f32; 2], 4; Vec3: [f32; 3], 4; Vec4: [f32; 4], 16;
    IVec2: [i32; 2], 4; IVec3: [i32; 3], 4; IVec4: [i32; 4], 4;
    UVec2: [u32; 2], 4; UVec3: [u32; 3], 4; UVec4: [u32; 4], 4;
    DVec2: [f64; 2], 8; DVec3: [f64; 3], 8; DVec4: [f64; 4], 8;
    Mat2: [f32; 4], 16; Mat3: [f32; 9], 4; Mat3A: [f32; 12], 16; Mat4: [f32; 16], 16;
}
