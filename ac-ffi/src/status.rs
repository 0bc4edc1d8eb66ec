//! Errors as codes with a message, and the wrapper that keeps panics on this side.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
    thread::LocalKey,
};

use ac_core::{Error, ErrorKind, Result};

/// How a call ended. Later versions may add codes.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AcStatus {
    /// It succeeded.
    Ok = 0,
    /// A pointer is null, text is not UTF-8, a length is wrong, or a number is out of range.
    Argument = 1,
    /// A file could not be read or written.
    Io = 2,
    /// A profile is not valid.
    Profile = 3,
    /// A selector is not valid.
    Selector = 4,
    /// A row does not fit the profile.
    Recording = 5,
    /// Knowledge or a snapshot is damaged, or is something else.
    Knowledge = 6,
    /// Knowledge or a snapshot was written by a newer version.
    NewerVersion = 7,
    /// An edit cannot be read or applied.
    Edit = 8,
    /// Two things that must have the same attributes do not.
    Mismatch = 9,
    /// The input is past one of the stated limits.
    Limit = 10,
    /// A fault in the library. Free the handles that the call could change.
    Internal = 11,
}

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
    static WARNINGS: RefCell<CString> = RefCell::default();
}

type Message = LocalKey<RefCell<CString>>;

/// A thread that is ending has nowhere to keep a message, and gets only the code.
fn keep(message: &'static Message, text: &str) {
    let text = CString::new(text.replace('\0', "\\0")).unwrap_or_default();
    let _ = message.try_with(|message| message.replace(text));
}

fn read(message: &'static Message) -> *const c_char {
    message.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Why the last call that failed on this thread did so. Never null; valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ac_last_error() -> *const c_char {
    read(&ERROR)
}

/// The warnings of this thread's last edit, merge or save, one a line. Never null; valid until its next.
#[unsafe(no_mangle)]
pub extern "C" fn ac_last_warnings() -> *const c_char {
    read(&WARNINGS)
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn ac_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

pub(crate) fn warn(warnings: &[String]) {
    keep(&WARNINGS, &warnings.join("\n"));
}

pub(crate) fn wrong(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Argument, cause)
}

/// The argument called `name`, unless it is null.
#[inline]
pub(crate) fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| wrong(format!("`{name}` is null")))
}

/// Runs the body of an exported function.
#[inline]
pub(crate) fn catching(body: impl FnOnce() -> Result<()>) -> AcStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => AcStatus::Ok,
        Ok(Err(error)) => {
            keep(&ERROR, &error.to_string());
            status_of(error.kind)
        }
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
            keep(&ERROR, &format!("a fault in the library: {text}"));
            AcStatus::Internal
        }
    }
}

fn status_of(kind: ErrorKind) -> AcStatus {
    match kind {
        ErrorKind::Argument => AcStatus::Argument,
        ErrorKind::Io => AcStatus::Io,
        ErrorKind::Profile => AcStatus::Profile,
        ErrorKind::Selector => AcStatus::Selector,
        ErrorKind::Recording => AcStatus::Recording,
        ErrorKind::Knowledge => AcStatus::Knowledge,
        ErrorKind::NewerVersion => AcStatus::NewerVersion,
        ErrorKind::Edit => AcStatus::Edit,
        ErrorKind::Mismatch => AcStatus::Mismatch,
        ErrorKind::Limit => AcStatus::Limit,
        _ => AcStatus::Internal,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(catching(|| panic!("step {}\0", 7)), AcStatus::Internal);
        assert_eq!(ERROR.with_borrow(CString::clone), c"a fault in the library: step 7\\0");
    }
}
