//! The public library. These tests also run without the `cli` feature.
#![allow(clippy::unwrap_used)]

mod api;
mod building;
mod floats;
mod language;
mod layers;
mod mutations;
mod properties;
