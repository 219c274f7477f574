pub mod compact;
pub mod plain;

pub fn bytes(frames: &mut [compact::Frame]) -> &[u8] {
    frames[0] = bytemuck::Zeroable::zeroed();
    frames[0].view = glam::Mat4::IDENTITY;
    bytemuck::cast_slice(frames)
}
