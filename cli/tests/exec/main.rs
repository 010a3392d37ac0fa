//! `dlvm exec`, run as a user runs it. These need a C compiler, make, Mesa's EGL and GLX, and Xvfb.

#![cfg(drop_in)]

mod capture;
mod cases;
mod launch;
mod library;
mod statistics;
mod support;
