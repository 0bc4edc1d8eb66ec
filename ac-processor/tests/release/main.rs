//! A client written against release 0.1.0. It stands for users' code, so nothing in this folder may ever be edited:
//! if it stops compiling or passing, the change that did it breaks their programs too.
#![allow(clippy::unwrap_used, deprecated)]

mod json;
mod library;
mod types;
