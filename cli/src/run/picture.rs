//! `--png`: running the script again on a real driver.

use std::cell::Cell;
use std::str::FromStr;

use anyhow::{Context as _, Result};
use dlvm::gl::GL_NO_ERROR;
use dlvm::{Command, Config, Context, ShareGroup};
use dlvm_gl::Headless;
use dlvm_script::{Call, Sink};

use super::call_roots;
use crate::check::{Abandoned, Raised, locate};
use crate::input::Input;
use crate::output::AtomicFile;

/// The longest side of a picture.
const MAX_SIDE: i32 = 8192;

#[derive(Clone, Copy)]
pub(super) struct Size {
    width: u32,
    height: u32,
}

impl Size {
    pub fn new(width: i32, height: i32) -> Option<Size> {
        let side = |side: i32| (1..=MAX_SIDE).contains(&side).then_some(side as u32);
        Some(Size { width: side(width)?, height: side(height)? })
    }

    pub fn union(self, other: Size) -> Size {
        Size { width: self.width.max(other.width), height: self.height.max(other.height) }
    }
}

impl Default for Size {
    fn default() -> Size {
        Size { width: 512, height: 512 }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let size = || Size::new(width.parse().ok()?, height.parse().ok()?);
        size().ok_or_else(|| format!("expected WIDTHxHEIGHT, each from 1 to {MAX_SIDE}"))
    }
}

pub(super) struct Picture {
    pub size: Size,
    /// For a trace, which may stop in the middle of a frame: the number of whole ones.
    pub last_frame: Option<u64>,
    pub calls_roots: bool,
    pub abandoned: Abandoned,
    pub config: Config,
}

impl Picture {
    fn surface(&self) -> Result<Headless> {
        Headless::new(self.size.width, self.size.height).context("--png needs OpenGL")
    }

    /// Saves the picture, and says whether the driver raised an error.
    pub fn render(&self, input: &Input, mut file: AtomicFile) -> Result<bool> {
        let surface = self.surface()?;
        let mut gl = Context::in_group(surface.backend()?, &ShareGroup::default(), self.config);
        let frames = Cell::new(0);
        let mut sink = |call: &Call<'_>, at| {
            frames.update(|frames| frames + u64::from(matches!(call, Call::SwapBuffers)));
            if self.abandoned.contains(call, at) { 0 } else { gl.call(call, at) }
        };
        input.play("rendering", &mut sink, |_| Ok(Some(frames.get()) != self.last_frame))?;
        if self.calls_roots {
            call_roots(&mut gl);
        }
        if gl.open_list().is_some() {
            gl.end_list();
        }
        if gl.is_in_primitive() {
            gl.issue(Command::End {});
        }
        gl.flush();
        let failed = gl.backend_mut().take_error() != GL_NO_ERROR;
        reset_pixel_transfer(&mut gl);
        self.encode(&surface.read_pixels()?, &mut file)?;
        file.commit().map(|()| failed)
    }

    /// A window ignores alpha, so the picture has none.
    fn encode(&self, rgba: &[u8], file: &mut AtomicFile) -> Result<()> {
        let rgb: Vec<u8> = rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
        let mut encoder = png::Encoder::new(file, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        Ok(writer.finish()?)
    }

    pub fn locate_errors(&self, input: &Input) -> Result<Vec<Raised>> {
        let surface = self.surface()?;
        locate(input, &self.abandoned, surface.backend()?)
    }
}

/// Pixel transfer would apply to reading the surface too.
fn reset_pixel_transfer(gl: &mut Context<impl dlvm::Backend>) {
    use dlvm::gl::*;
    let scales = [GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE].map(|pname| (pname, 1));
    let others = [GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_MAP_COLOR].map(|pname| (pname, 0));
    for (pname, param) in scales.into_iter().chain(others) {
        gl.issue(Command::PixelTransferi { pname, param });
    }
}
