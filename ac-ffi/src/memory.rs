//! What crosses the boundary by pointer: text, lists, buffers and new handles.

use std::{
    ffi::{CStr, c_char},
    marker::PhantomData,
    mem::MaybeUninit,
    ptr, slice,
};

use ac_core::Result;

use crate::status::{AcStatus, catching, given, wrong};

/// UTF-8 that ends with a zero byte.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct AcText<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> From<&'a CStr> for AcText<'a> {
    fn from(text: &'a CStr) -> Self {
        Self(text.as_ptr(), PhantomData)
    }
}

/// The null pointer.
impl Default for AcText<'_> {
    fn default() -> Self {
        Self(ptr::null(), PhantomData)
    }
}

impl<'a> AcText<'a> {
    #[inline]
    pub(crate) fn optional(self, name: &str) -> Result<Option<&'a str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: Rust can make one only from a `CStr`, and the header asks the same of C.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map(Some).map_err(|error| wrong(format!("`{name}` is not UTF-8: {error}")))
    }

    #[inline]
    pub(crate) fn required(self, name: &str) -> Result<&'a str> {
        given(self.optional(name)?, name)
    }
}

/// An empty list may be null, since that is what C++ and C# give for one.
///
/// # Safety
/// `first` must be null or point to `count` items.
#[inline]
pub(crate) unsafe fn list<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    } else if count > isize::MAX as usize / size_of::<T>() {
        return Err(wrong(format!("`{name}` cannot have a length of {count}")));
    }
    let first = given((!first.is_null()).then_some(first), name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// Checks every text of a list, so that the caller changes nothing if one is wrong.
pub(crate) fn texts<'a>(list: &'a [AcText], name: &'a str) -> Result<impl Iterator<Item = &'a str>> {
    for (place, text) in list.iter().enumerate() {
        text.required(name).map_err(|error| error.at(format_args!("item {place}")))?;
    }
    Ok(list.iter().filter_map(move |text| text.required(name).ok()))
}

/// Bytes that the library made. Give them back with `ac_buffer_free`.
#[repr(C)]
#[derive(Debug)]
pub struct AcBuffer {
    /// The bytes, and a zero byte after them, so that text can be printed as it is.
    pub data: *mut u8,
    /// How many there are, without that zero.
    pub length: usize,
}

impl Default for AcBuffer {
    fn default() -> Self {
        Self { data: ptr::null_mut(), length: 0 }
    }
}

impl From<Vec<u8>> for AcBuffer {
    fn from(mut bytes: Vec<u8>) -> Self {
        let length = bytes.len();
        bytes.push(0);
        Self { data: Box::into_raw(bytes.into_boxed_slice()).cast(), length }
    }
}

/// Frees a buffer's bytes and empties it, so a second call does nothing.
///
/// # Safety
/// The buffer must be empty, or as the library filled it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ac_buffer_free(buffer: Option<&mut AcBuffer>) {
    if let Some(AcBuffer { data, length }) = buffer.map(std::mem::take)
        && !data.is_null()
    {
        // SAFETY: these are the pointer and the length of the box that `from` gave up.
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(data, length + 1)) });
    }
}

/// Runs the body of an exported function that gives a value. After a failure `out` holds the default.
#[inline]
pub(crate) fn give<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> AcStatus {
    catching(|| {
        let out = given(out, "out")?.write(T::default());
        *out = body()?;
        Ok(())
    })
}

/// Like [`give`], for a new handle.
pub(crate) fn create<T>(
    out: Option<&mut MaybeUninit<Option<Box<T>>>>,
    body: impl FnOnce() -> Result<T>,
) -> AcStatus {
    give(out, || Ok(Some(Box::new(body()?))))
}
