//! The shared parts, each tried by itself.

#![cfg(test)]

mod document;
mod kit;
