use std::{
    ffi::{CStr, CString, c_char},
    mem::MaybeUninit,
};

use ac_ffi::*;

pub(crate) const DUEL: &str = include_str!("../../examples/duel.toml");
pub(crate) const COLUMNS: [&str; 6] = ["round", "self_x", "opp_x", "opp_pose", "on_ropes", "move"];

pub(crate) fn c(text: &str) -> CString {
    CString::new(text).unwrap()
}

pub(crate) fn read(text: *const c_char) -> String {
    // SAFETY: the library gives only text that ends with a zero.
    unsafe { CStr::from_ptr(text) }.to_str().unwrap().to_owned()
}

#[track_caller]
pub(crate) fn ok(status: AcStatus) {
    assert_eq!(status, AcStatus::Ok, "{}", read(ac_last_error()));
}

/// What a call that must succeed puts in `out`.
#[track_caller]
pub(crate) fn value<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> AcStatus) -> T {
    let mut out = MaybeUninit::uninit();
    ok(call(Some(&mut out)));
    // SAFETY: the call succeeded.
    unsafe { out.assume_init() }
}

#[track_caller]
pub(crate) fn made<T>(call: impl FnOnce(Option<&mut MaybeUninit<Option<Box<T>>>>) -> AcStatus) -> Box<T> {
    value(call).unwrap()
}

pub(crate) fn new_row<'a>(names: impl IntoIterator<Item = &'a str>) -> Box<AcRow> {
    let names: Vec<CString> = names.into_iter().map(c).collect();
    let names: Vec<AcText> = names.iter().map(|name| name.as_c_str().into()).collect();
    // SAFETY: the pointer and the length are one vector's.
    made(|out| unsafe { ac_row_new(names.as_ptr(), names.len(), out) })
}

pub(crate) fn from_bytes(bytes: &[u8]) -> Box<AcKnowledge> {
    // SAFETY: the pointer and the length are one slice's.
    made(|out| unsafe { ac_knowledge_from_bytes(bytes.as_ptr(), bytes.len(), out) })
}

pub(crate) fn set_legal(agent: &mut AcAgent, actions: &[AcText]) -> AcStatus {
    // SAFETY: the pointer and the length are one slice's.
    unsafe { ac_agent_set_legal(Some(agent), actions.as_ptr(), actions.len()) }
}
