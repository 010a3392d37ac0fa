//! A backend that keeps what is drawn. It follows the modelview stack, colours and normals, and
//! ignores all other state.

use dlvm::gl::*;
use dlvm::{Attribute, Backend, Capabilities, Command, Draw, GlError, Mode};
use glam::{Mat3, Mat4, Vec3, Vec4};

/// One draw's corners in eye space. There are normals only if it was lit.
pub struct Part {
    pub mode: Mode,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub colors: Vec<[f32; 4]>,
}

/// The state that `glPushAttrib` saves.
#[derive(Clone, Copy)]
struct Attributes {
    color: [f32; 4],
    normal: [f32; 4],
    diffuse: [f32; 4],
    is_lit: bool,
    has_color_material: bool,
    matrix_mode: u32,
}

pub struct Collector {
    pub parts: Vec<Part>,
    /// The first error.
    pub error: Option<GlError>,
    now: Attributes,
    saved: Vec<(u32, Attributes)>,
    modelview: Mat4,
    pushed: Vec<Mat4>,
}

impl Default for Collector {
    fn default() -> Collector {
        let now = Attributes {
            color: Attribute::COLOR.initial(),
            normal: Attribute::NORMAL.initial(),
            diffuse: [0.8, 0.8, 0.8, 1.0],
            is_lit: false,
            has_color_material: false,
            matrix_mode: GL_MODELVIEW,
        };
        let modelview = Mat4::IDENTITY;
        Collector { parts: vec![], error: None, now, saved: vec![], modelview, pushed: vec![] }
    }
}

impl Collector {
    fn transform(&mut self, command: Command<'_>) {
        let matrix = &mut self.modelview;
        match command {
            Command::LoadIdentity {} => *matrix = Mat4::IDENTITY,
            Command::LoadMatrixf { m } => *matrix = Mat4::from_cols_slice(m),
            Command::MultMatrixf { m } => *matrix *= Mat4::from_cols_slice(m),
            Command::Translatef { x, y, z } => *matrix *= Mat4::from_translation([x, y, z].into()),
            Command::Scalef { x, y, z } => *matrix *= Mat4::from_scale([x, y, z].into()),
            Command::Rotatef { angle, x, y, z } => {
                if let Some(axis) = Vec3::new(x, y, z).try_normalize() {
                    *matrix *= Mat4::from_axis_angle(axis, angle.to_radians());
                }
            }
            Command::PushMatrix {} => self.pushed.push(*matrix),
            Command::PopMatrix {} => match self.pushed.pop() {
                Some(pushed) => *matrix = pushed,
                None => self.error(GlError::StackUnderflow),
            },
            _ => {}
        }
    }

    fn pop_attributes(&mut self) {
        let Some((mask, then)) = self.saved.pop() else {
            return self.error(GlError::StackUnderflow);
        };
        let now = self.now;
        let of = |groups| if mask & groups != 0 { then } else { now };
        self.now = Attributes {
            color: of(GL_CURRENT_BIT).color,
            normal: of(GL_CURRENT_BIT).normal,
            diffuse: of(GL_LIGHTING_BIT).diffuse,
            matrix_mode: of(GL_TRANSFORM_BIT).matrix_mode,
            ..of(GL_LIGHTING_BIT | GL_ENABLE_BIT)
        };
    }
}

impl Backend for Collector {
    fn capabilities(&self) -> Capabilities {
        Capabilities { has_quads: false, has_immediate_mode: false, ..Capabilities::default() }
    }

    fn command(&mut self, command: Command<'_>) {
        let now = &mut self.now;
        let is_on = matches!(command, Command::Enable { .. });
        match command {
            Command::Attribute { attribute: Attribute::COLOR, value } => now.color = value,
            Command::Attribute { attribute: Attribute::NORMAL, value } => now.normal = value,
            Command::Enable { cap } | Command::Disable { cap } => match cap {
                GL_LIGHTING => now.is_lit = is_on,
                GL_COLOR_MATERIAL => now.has_color_material = is_on,
                _ => {}
            },
            Command::Materialfv {
                face: GL_FRONT | GL_FRONT_AND_BACK,
                pname: GL_DIFFUSE | GL_AMBIENT_AND_DIFFUSE,
                params: &[red, green, blue, alpha, ..],
            } => now.diffuse = [red, green, blue, alpha],
            Command::PushAttrib { mask } => self.saved.push((mask, *now)),
            Command::PopAttrib {} => self.pop_attributes(),
            Command::Clear { mask } if mask & GL_COLOR_BUFFER_BIT != 0 => self.parts.clear(),
            Command::MatrixMode { mode } => now.matrix_mode = mode,
            _ if now.matrix_mode == GL_MODELVIEW => self.transform(command),
            _ => {}
        }
        if self.now.has_color_material {
            self.now.diffuse = self.now.color;
        }
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        let (now, modelview) = (self.now, self.modelview);
        let values = |attribute, current| {
            let field = draw.layout.field(attribute);
            draw.corners().map(move |corner| field.map_or(current, |field| field.read(corner)))
        };
        let for_normals = Mat3::from_mat4(modelview).inverse().transpose();
        let positions = values(Attribute::POSITION, Attribute::DEFAULT)
            .map(|position| (modelview * Vec4::from(position)).project());
        let normals = values(Attribute::NORMAL, now.normal)
            .map(|normal| (for_normals * Vec3::from_slice(&normal)).normalize_or(Vec3::Z));
        let colors = values(Attribute::COLOR, now.color)
            .map(|color| if now.is_lit && !now.has_color_material { now.diffuse } else { color });
        self.parts.push(Part {
            mode: draw.mode,
            positions: positions.collect(),
            normals: normals.filter(|_| now.is_lit).collect(),
            colors: colors.collect(),
        });
    }

    fn error(&mut self, error: GlError) {
        self.error.get_or_insert(error);
    }
}
