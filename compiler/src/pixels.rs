//! Reading images out of client memory under the pixel unpack state.

use crate::gl::*;

/// The `GL_UNPACK_*` state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Unpack {
    pub swap_bytes: bool,
    pub lsb_first: bool,
    pub row_length: u32,
    pub image_height: u32,
    pub skip_pixels: u32,
    pub skip_rows: u32,
    pub skip_images: u32,
    pub alignment: u32,
}

impl Default for Unpack {
    /// GL's initial state.
    fn default() -> Unpack {
        Unpack { alignment: 4, ..Unpack::PACKED }
    }
}

impl Unpack {
    /// How the pixels in a [`crate::Command`] are laid out: no gaps, native byte order.
    pub const PACKED: Unpack = Unpack {
        swap_bytes: false,
        lsb_first: false,
        row_length: 0,
        image_height: 0,
        skip_pixels: 0,
        skip_rows: 0,
        skip_images: 0,
        alignment: 1,
    };

    /// Each setting with its name in `glPixelStorei`.
    pub fn settings(&self) -> [(u32, u32); 8] {
        [
            (GL_UNPACK_SWAP_BYTES, self.swap_bytes.into()),
            (GL_UNPACK_LSB_FIRST, self.lsb_first.into()),
            (GL_UNPACK_ROW_LENGTH, self.row_length),
            (GL_UNPACK_IMAGE_HEIGHT, self.image_height),
            (GL_UNPACK_SKIP_PIXELS, self.skip_pixels),
            (GL_UNPACK_SKIP_ROWS, self.skip_rows),
            (GL_UNPACK_SKIP_IMAGES, self.skip_images),
            (GL_UNPACK_ALIGNMENT, self.alignment),
        ]
    }

    /// Applies `glPixelStorei`. The `GL_PACK_*` settings are accepted and ignored.
    pub fn store(&mut self, pname: u32, param: i32) -> Result<(), GlError> {
        let number = u32::try_from(param).map_err(|_| GlError::InvalidValue);
        match pname {
            GL_UNPACK_SWAP_BYTES => self.swap_bytes = param != 0,
            GL_UNPACK_LSB_FIRST => self.lsb_first = param != 0,
            GL_UNPACK_ROW_LENGTH => self.row_length = number?,
            GL_UNPACK_IMAGE_HEIGHT => self.image_height = number?,
            GL_UNPACK_SKIP_PIXELS => self.skip_pixels = number?,
            GL_UNPACK_SKIP_ROWS => self.skip_rows = number?,
            GL_UNPACK_SKIP_IMAGES => self.skip_images = number?,
            GL_UNPACK_ALIGNMENT if matches!(param, 1 | 2 | 4 | 8) => self.alignment = number?,
            GL_UNPACK_ALIGNMENT => return Err(GlError::InvalidValue),
            GL_PACK_SWAP_BYTES..=GL_PACK_ALIGNMENT | GL_PACK_SKIP_IMAGES | GL_PACK_IMAGE_HEIGHT => {
            }
            _ => return Err(GlError::InvalidEnum),
        }
        Ok(())
    }
}

/// The size and encoding of an image argument. Invalid arguments make it empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picture {
    size: [usize; 3],
    encoding: Encoding,
    is_volume: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Unknown,
    Bits,
    /// Byte swapping works on elements.
    Pixels {
        pixel_bytes: usize,
        element_bytes: usize,
    },
    Compressed,
}

impl Encoding {
    fn new(format: u32, type_: u32) -> Encoding {
        let components = match format {
            GL_COLOR_INDEX..=GL_ALPHA | GL_LUMINANCE | GL_RED_INTEGER..=GL_ALPHA_INTEGER => 1,
            GL_LUMINANCE_INTEGER_EXT => 1,
            GL_LUMINANCE_ALPHA | GL_RG | GL_RG_INTEGER | GL_DEPTH_STENCIL => 2,
            GL_LUMINANCE_ALPHA_INTEGER_EXT => 2,
            GL_RGB | GL_BGR | GL_RGB_INTEGER | GL_BGR_INTEGER => 3,
            GL_RGBA | GL_BGRA | GL_ABGR_EXT | GL_RGBA_INTEGER | GL_BGRA_INTEGER => 4,
            _ => return Encoding::Unknown,
        };
        let (elements, element_bytes) = match type_ {
            GL_BITMAP => return Encoding::Bits,
            GL_BYTE | GL_UNSIGNED_BYTE => (components, 1),
            GL_SHORT | GL_UNSIGNED_SHORT | GL_HALF_FLOAT => (components, 2),
            GL_INT | GL_UNSIGNED_INT | GL_FLOAT => (components, 4),
            GL_UNSIGNED_BYTE_3_3_2 | GL_UNSIGNED_BYTE_2_3_3_REV => (1, 1),
            GL_UNSIGNED_SHORT_4_4_4_4 | GL_UNSIGNED_SHORT_5_5_5_1 => (1, 2),
            GL_UNSIGNED_SHORT_5_6_5..=GL_UNSIGNED_SHORT_1_5_5_5_REV => (1, 2),
            GL_UNSIGNED_INT_8_8_8_8 | GL_UNSIGNED_INT_10_10_10_2 | GL_UNSIGNED_INT_24_8 => (1, 4),
            GL_UNSIGNED_INT_8_8_8_8_REV | GL_UNSIGNED_INT_2_10_10_10_REV => (1, 4),
            GL_UNSIGNED_INT_10F_11F_11F_REV | GL_UNSIGNED_INT_5_9_9_9_REV => (1, 4),
            GL_FLOAT_32_UNSIGNED_INT_24_8_REV => (2, 4),
            _ => return Encoding::Unknown,
        };
        Encoding::Pixels { pixel_bytes: elements * element_bytes, element_bytes }
    }

    fn bytes_for(self, pixels: usize) -> usize {
        match self {
            Encoding::Unknown => 0,
            Encoding::Bits => pixels.div_ceil(8),
            Encoding::Pixels { pixel_bytes, .. } => pixels.saturating_mul(pixel_bytes),
            Encoding::Compressed => pixels,
        }
    }
}

impl Picture {
    fn new(size: [i32; 3], encoding: Encoding, is_volume: bool) -> Picture {
        Picture { size: size.map(|n| usize::try_from(n).unwrap_or(0)), encoding, is_volume }
    }

    /// A one- or two-dimensional image.
    pub fn flat(width: i32, height: i32, format: u32, type_: u32) -> Picture {
        Picture::new([width, height, 1], Encoding::new(format, type_), false)
    }

    /// A three-dimensional image.
    pub fn volume(width: i32, height: i32, depth: i32, format: u32, type_: u32) -> Picture {
        Picture::new([width, height, depth], Encoding::new(format, type_), true)
    }

    /// One bit for each pixel.
    pub fn bitmap(width: i32, height: i32) -> Picture {
        Picture::new([width, height, 1], Encoding::Bits, false)
    }

    /// Bytes that are copied as they are.
    pub fn compressed(bytes: i32) -> Picture {
        Picture::new([bytes, 1, 1], Encoding::Compressed, false)
    }

    /// Whether the format and type are ones whose size is known.
    pub fn is_known(&self) -> bool {
        self.encoding != Encoding::Unknown
    }

    /// The image's bytes under [`Unpack::PACKED`].
    pub fn packed_len(&self) -> usize {
        let [width, height, depth] = self.size;
        self.encoding.bytes_for(width).saturating_mul(height).saturating_mul(depth)
    }

    fn applicable(&self, unpack: &Unpack) -> Unpack {
        match self.encoding {
            Encoding::Compressed => Unpack::PACKED,
            _ if self.is_volume => *unpack,
            _ => Unpack { skip_images: 0, ..*unpack },
        }
    }

    fn row_offset(&self, unpack: &Unpack, row: usize, layer: usize) -> usize {
        let or = |setting: u32, own| if setting > 0 { setting as usize } else { own };
        let row_bytes = self.encoding.bytes_for(or(unpack.row_length, self.size[0]));
        let alignment = unpack.alignment.max(1) as usize;
        let stride = row_bytes.div_ceil(alignment).saturating_mul(alignment);
        let layer_rows = or(unpack.image_height, self.size[1]);
        let rows = (layer + unpack.skip_images as usize).saturating_mul(layer_rows);
        rows.saturating_add(row + unpack.skip_rows as usize).saturating_mul(stride)
    }

    /// How far into client memory GL reads.
    pub fn source_len(&self, unpack: &Unpack) -> usize {
        if self.packed_len() == 0 {
            return 0;
        }
        let unpack = self.applicable(unpack);
        let [width, height, depth] = self.size;
        let last_row = self.encoding.bytes_for(unpack.skip_pixels as usize + width);
        self.row_offset(&unpack, height - 1, depth - 1).saturating_add(last_row)
    }

    /// Copies the image into the packed layout, unless `source` is shorter than `source_len`.
    pub fn pack(&self, source: &[u8], unpack: &Unpack) -> Option<Vec<u8>> {
        let source = source.get(..self.source_len(unpack))?;
        let mut packed = Vec::with_capacity(self.packed_len());
        if source.is_empty() {
            return Some(packed);
        }
        let unpack = self.applicable(unpack);
        let [width, height, depth] = self.size;
        let skip = unpack.skip_pixels as usize;
        for (layer, row) in (0..depth).flat_map(|layer| (0..height).map(move |row| (layer, row))) {
            let row = &source[self.row_offset(&unpack, row, layer)..];
            if self.encoding == Encoding::Bits {
                let shift = |x: usize| if unpack.lsb_first { x % 8 } else { 7 - x % 8 };
                let bit =
                    |x| if x < width { row[(skip + x) / 8] >> shift(skip + x) & 1 } else { 0 };
                let byte = |first| (first..first + 8).fold(0, |byte, x| byte << 1 | bit(x));
                packed.extend((0..width).step_by(8).map(byte));
            } else {
                packed.extend(
                    &row[self.encoding.bytes_for(skip)..][..self.encoding.bytes_for(width)],
                );
            }
        }
        if let (true, Encoding::Pixels { element_bytes, .. }) = (unpack.swap_bytes, self.encoding) {
            packed.chunks_exact_mut(element_bytes).for_each(<[u8]>::reverse);
        }
        Some(packed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skips_and_padding_are_removed() {
        let source: Vec<u8> = (0..24).collect();
        let unpack = Unpack { row_length: 3, skip_pixels: 1, skip_rows: 1, ..Unpack::default() };
        let picture = Picture::flat(2, 2, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE);
        assert_eq!(picture.source_len(&unpack), 22);
        assert_eq!(picture.pack(&source, &unpack).unwrap(), [10, 11, 12, 13, 18, 19, 20, 21]);
        assert_eq!(picture.pack(&source[..21], &unpack), None);
    }

    #[test]
    fn bitmaps_come_out_most_significant_bit_first() {
        let unpack = Unpack { lsb_first: true, skip_pixels: 6, ..Unpack::PACKED };
        let packed = Picture::bitmap(4, 1).pack(&[0b0100_0000, 0b1111_1110], &unpack);
        assert_eq!(packed.unwrap(), [0b1001_0000]);
    }

    #[test]
    fn bytes_are_swapped_within_elements() {
        let unpack = Unpack { swap_bytes: true, ..Unpack::PACKED };
        let packed = Picture::flat(1, 1, GL_RG, GL_SHORT).pack(&[1, 2, 3, 4], &unpack);
        assert_eq!(packed.unwrap(), [2, 1, 4, 3]);
    }
}
