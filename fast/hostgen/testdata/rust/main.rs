include!("probes.rs");

fn memory<T>(value: &mut T) -> &mut [u8] {
    unsafe { std::slice::from_raw_parts_mut((value as *mut T).cast(), size_of::<T>()) }
}

fn ones<T>(value: &mut T) {
    memory(value).fill(0xff);
}

fn report<T>(value: &mut T) {
    report_bytes(memory(value));
}

fn report_bytes(data: &mut [u8]) {
    let at = data.iter().position(|&b| b != 0).unwrap();
    let count: u32 = data.iter().map(|b| b.count_ones()).sum();
    println!("{} {count} {}", 8 * at as u32 + data[at].trailing_zeros(), data.len());
    data.fill(0);
}

fn main() {
    let mut frame = usage::Frame {
        weights: [0.25, 0.5].into(),
        time: 0.5.into(),
        lit: true.into(),
        halves: [1.5, -0.1, 65520.0, 1e-7].map(usage::Float16::from),
        more: [f32::NAN.into(), (-1e-5).into()],
        ..Default::default()
    };
    let quarters = frame.weights;
    for (weight, quarter) in frame.weights.iter_mut().zip(quarters.iter()) {
        *weight += 3.0 * quarter;
    }
    frame.set_bias(-3);
    frame.set_mesh(0xfabc);
    for b in frame.as_bytes() {
        print!("{b:02x}");
    }
    let uv = usage::scene::INPUT_ELEMENTS[1];
    let semantic = std::ffi::CStr::from_bytes_with_nul(uv.semantic).unwrap().to_str().unwrap();
    print!(" {} {} {}", frame.mesh(), frame.bias(), frame.time.get());
    println!(" {} {semantic} {} {} {}", usage::scene::FRAME_REGISTER, uv.index, uv.format, uv.offset);

    let flags = kit::LampFlags::LAMP_LIT | kit::LampFlags::LAMP_SHADOWS;
    let lamp = kit::Lamp { kind: kit::LampKind::Spot, flags: flags.0 as u32, ..Default::default() };
    print!("{} {} {} {} {}", lamp.kind.0, lamp.flags, kit::MAX_LAMPS, kit::GAIN, size_of::<kit::blur::ParamsTaps8>());
    for binding in kit::tone::BINDINGS {
        print!(" {}:{}:{}", binding.name, binding.shader_register, binding.root_parameter);
    }
    let normal = kit::opaque_pipeline::INPUT_ELEMENTS[1];
    print!(" {} {} {}", normal.format, normal.slot, size_of::<kit::opaque_pipeline::VertexSlot1>());
    println!(" {} {}", size_of::<kit::rays::HitRecord>(), kit::tone::ROOT_SIGNATURE[0]);
    probes();
}
