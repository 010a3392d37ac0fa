//! Checked-in files that come from the command table. `UPDATE_EXPECT=1` rewrites them.

mod commands;
mod header;
