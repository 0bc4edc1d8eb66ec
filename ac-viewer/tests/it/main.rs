//! The viewer, driven through its window without a display.

#![cfg(test)]

mod changing;
mod contrast;
mod keeping;
mod making;
mod merging;
mod reading;
mod safety;
mod seeing;
mod support;
