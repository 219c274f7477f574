//! This makes the calls of `hot_reload.cpp` from Rust, and prints the same.
//!
//! ```text
//! rustc --edition 2021 -L . hot_reload.rs
//! ./hot_reload material.hlsl
//! ```
use std::ffi::{CStr, CString};
use std::os::raw::{c_char, c_int, c_void};
use std::{env, fs, io, ptr};

type Include =
    unsafe extern "C" fn(*mut c_void, *const c_char, *mut *const u8, *mut usize) -> c_int;

#[repr(C)]
struct Input {
    name: *const c_char,
    data: *const u8,
    size: usize,
    args: *const *const c_char,
    arg_count: usize,
    include: Option<Include>,
    user: *mut c_void,
}

#[repr(C)]
struct RawResult {
    status: u32,
    text: *const c_char,
    findings: *const c_void,
    finding_count: usize,
    shader: *const c_void,
    baked: *const u8,
    baked_size: usize,
}

/// This is the start of a `dxabi_resource`, which is only ever used through a pointer.
#[repr(C)]
struct Resource {
    before: [u32; 5],
    space: u32,
    reg: u32,
    count: u32,
    size: u32,
}

#[repr(C)]
#[derive(Default)]
struct Member {
    offset: u32,
    size: u32,
    elements: u32,
    unused: u32,
    field_and_type: [usize; 2],
}

#[link(name = "dxabi")]
extern "C" {
    fn dxabi_reflect(input: *const Input) -> *mut RawResult;
    fn dxabi_diff(before: *const Input, after: *const Input) -> *mut RawResult;
    fn dxabi_free(result: *mut RawResult);
    fn dxabi_lib_find_resource(shader: *const c_void, name: *const c_char) -> *const Resource;
    fn dxabi_lib_find_member(
        shader: *const c_void,
        resource: *const Resource,
        path: *const c_char,
        member: *mut Member,
    ) -> c_int;
    fn dxabi_lib_set(
        buffer: *mut u8,
        buffer_size: usize,
        member: *const Member,
        values: *const f32,
        values_size: usize,
    ) -> c_int;
}

/// An `Outcome` owns a result of the library.
struct Outcome(*mut RawResult);

impl Outcome {
    fn get(&self) -> &RawResult {
        // SAFETY: the library never returns null, and the result lives until `drop`.
        unsafe { &*self.0 }
    }

    /// Prints the findings, and gives the result back if its status is OK.
    fn accepted(self) -> Option<Self> {
        // SAFETY: the text ends with a zero byte, and belongs to the result.
        let text = unsafe { CStr::from_ptr(self.get().text) };
        print!("{}", text.to_string_lossy());
        (self.get().status == 0).then_some(self)
    }

    fn as_input(&self) -> Input {
        Input {
            name: ptr::null(),
            data: self.get().baked,
            size: self.get().baked_size,
            args: ptr::null(),
            arg_count: 0,
            include: None,
            user: ptr::null_mut(),
        }
    }
}

impl Drop for Outcome {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { dxabi_free(self.0) }
    }
}

/// Reads a file into the `Vec<u8>` that `user` points to.
unsafe extern "C" fn read_file(
    user: *mut c_void,
    path: *const c_char,
    data: *mut *const u8,
    size: *mut usize,
) -> c_int {
    let buffer = &mut *user.cast::<Vec<u8>>();
    fs::read(&*CStr::from_ptr(path).to_string_lossy()).map_or(0, |bytes| {
        *buffer = bytes;
        *data = buffer.as_ptr();
        *size = buffer.len();
        1
    })
}

#[derive(Default)]
struct Material {
    current: Option<Outcome>,
    constants: Vec<u8>,
}

impl Material {
    fn reload(&mut self, path: &str, line: &str) -> Option<()> {
        let (name, source) = (CString::new(path).ok()?, fs::read(path).ok()?);
        let words = ["-T", "ps_6_0"].into_iter().chain(line.split_whitespace());
        let words: Vec<CString> = words.map(CString::new).collect::<Result<_, _>>().ok()?;
        let args: Vec<*const c_char> = words.iter().map(|word| word.as_ptr()).collect();
        let mut included: Vec<u8> = Vec::new();
        let input = Input {
            name: name.as_ptr(),
            data: source.as_ptr(),
            size: source.len(),
            args: args.as_ptr(),
            arg_count: args.len(),
            include: Some(read_file),
            user: ptr::addr_of_mut!(included).cast(),
        };
        // SAFETY: all that the inputs point to outlives the calls.
        let next = Outcome(unsafe { dxabi_reflect(&input) }).accepted()?;
        if let Some(current) = &self.current {
            Outcome(unsafe { dxabi_diff(&current.as_input(), &next.as_input()) }).accepted()?;
        }
        self.current = Some(next);
        let size = self.buffer().map_or(0, |(_, buffer)| buffer.size);
        self.constants.resize(size as usize, 0);
        Some(())
    }

    fn buffer(&self) -> Option<(*const c_void, &Resource)> {
        let shader = self.current.as_ref()?.get().shader;
        let name = CString::new("Material").ok()?;
        // SAFETY: the resource belongs to the current result, which `self` keeps alive.
        let buffer = unsafe { dxabi_lib_find_resource(shader, name.as_ptr()).as_ref() }?;
        Some((shader, buffer))
    }

    /// Sets a member by its path, and gives its offset.
    fn set(&mut self, path: &str, values: &[f32]) -> Option<u32> {
        let (shader, buffer) = self.buffer()?;
        let (path, mut member) = (CString::new(path).ok()?, Member::default());
        // SAFETY: each pointer comes with its own size.
        let done = unsafe {
            dxabi_lib_find_member(shader, buffer, path.as_ptr(), &mut member) != 0
                && dxabi_lib_set(
                    self.constants.as_mut_ptr(),
                    self.constants.len(),
                    &member,
                    values.as_ptr(),
                    std::mem::size_of_val(values),
                ) != 0
        };
        done.then_some(member.offset)
    }
}

fn main() -> io::Result<()> {
    let path = env::args().nth(1).unwrap_or_else(|| "material.hlsl".into());
    let mut material = Material::default();
    for line in io::stdin().lines() {
        match material.reload(&path, &line?) {
            Some(()) => println!("reloaded"),
            None => println!("kept the old shader"),
        }
        for (path, values) in [
            ("lights[1].color", &[1.0, 1.0, 0.0][..]),
            ("roughness", &[1.0]),
        ] {
            match material.set(path, values) {
                Some(offset) => println!("set {path} at {offset}"),
                None => println!("cannot set {path}"),
            }
        }
    }
    Ok(())
}
