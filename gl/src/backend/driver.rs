//! What is particular to a driver, told from its strings.

use dlvm::{Mode, Quads};

/// Mesa's drivers for APIs that lack some modes. They rewrite the indices of such draws on the CPU.
const TRANSLATORS: [&str; 3] = ["zink", "virgl", "D3D12"];
const SOFTWARE: [&str; 3] = ["llvmpipe", "softpipe", "NOOP"];

#[derive(Clone, Copy)]
pub(super) struct Driver {
    pub quads: Quads,
    /// Its `glEnd` turns a translated loop into a strip, so that the stipple runs on round it.
    pub closes_loops: bool,
    pub is_mesa: bool,
    /// It loses a change of shade model that comes straight after smooth lines or points.
    pub loses_shade_model: bool,
    /// After one of its lists, it goes on reading that list's vertices until other arrays are drawn.
    pub loses_arrays: bool,
    /// On a second core, Mesa 22's no-op driver crashes in `glBufferSubData` of a buffer in use.
    pub needs_mapped_writes: bool,
}

pub(super) fn parse_version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(['.', ' ']).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

impl Driver {
    /// From `GL_VERSION` and `GL_RENDERER`.
    pub fn identify(version: &str, renderer: &str) -> Driver {
        let is_among = |names: &[&str]| names.iter().any(|name| renderer.starts_with(name));
        let mesa = version.split_once("Mesa ").and_then(|(_, release)| parse_version(release));
        let quads = if is_among(&SOFTWARE) {
            Quads::Split
        } else if is_among(&TRANSLATORS) {
            Quads::SplitSwapped
        } else {
            Quads::Keep
        };
        Driver {
            quads,
            closes_loops: mesa >= Some((23, 0)),
            is_mesa: mesa.is_some(),
            loses_shade_model: is_among(&["llvmpipe"]),
            loses_arrays: is_among(&["zink"]),
            needs_mapped_writes: is_among(&["NOOP"]),
        }
    }

    #[inline(always)]
    pub fn has_every_mode(&self) -> bool {
        self.quads != Quads::SplitSwapped
    }

    /// Whether a draw needs nothing but its arrays bound, whatever its mode and whatever came before.
    pub fn takes_any_draw(&self) -> bool {
        self.has_every_mode() && !self.loses_arrays
    }

    /// Whether it would have to read a draw's indices back from a buffer, and wait for the GPU.
    #[inline(always)]
    pub fn translates(&self, mode: Mode) -> bool {
        use Mode::*;
        !self.has_every_mode()
            && matches!(mode, LineLoop | TriangleFan | Quads | QuadStrip | Polygon)
    }
}
