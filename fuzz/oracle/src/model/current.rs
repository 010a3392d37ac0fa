//! What can change between two vertices: current attributes and materials.

use std::rc::Rc;

use dlvm::gl::*;
use dlvm::{Attribute, GlError};

use super::Model;
use super::settings::{faces, valid_enum};
use super::values::{Key, Value, Values, bits};

const TRACKING: Key = Key::new(GL_COLOR_MATERIAL_PARAMETER, GL_LIGHTING_BIT);
/// What a material holds while it follows the current colour.
const TRACKED: Value = [0x7ac7ed; 4];

fn attribute_key(attribute: Attribute) -> Key {
    Key::new(GL_CURRENT_VERTEX_ATTRIB, GL_CURRENT_BIT).of(attribute.index() as u32)
}

fn material_key(face: u32, pname: u32) -> Key {
    Key::new(pname, GL_LIGHTING_BIT).of(face)
}

fn material_keys(face: u32, pname: u32) -> Result<impl Iterator<Item = Key>, GlError> {
    let names = match pname {
        GL_AMBIENT_AND_DIFFUSE => vec![GL_AMBIENT, GL_DIFFUSE],
        GL_AMBIENT | GL_DIFFUSE | GL_SPECULAR | GL_EMISSION => vec![pname],
        GL_SHININESS | GL_COLOR_INDEXES => vec![pname],
        _ => return Err(GlError::InvalidEnum),
    };
    let faces = faces(face)?;
    Ok(names.into_iter().flat_map(|name| faces.iter().map(move |&face| material_key(face, name))))
}

impl Model {
    pub(super) fn reset_current(&mut self) {
        for attribute in Attribute::all().skip(1) {
            let initial = match attribute {
                Attribute::COLOR => [1.0; 4],
                Attribute::NORMAL => [0.0, 0.0, 1.0, 1.0],
                Attribute::INDEX | Attribute::EDGE_FLAG => [1.0, 0.0, 0.0, 1.0],
                _ => [0.0, 0.0, 0.0, 1.0],
            };
            self.set_attribute(attribute, initial);
        }
        let colors = [(GL_AMBIENT, 0.2), (GL_DIFFUSE, 0.8), (GL_SPECULAR, 0.0), (GL_EMISSION, 0.0)];
        for (pname, grey) in colors.into_iter().chain([(GL_SHININESS, 0.0)]) {
            _ = self.set_material(GL_FRONT_AND_BACK, pname, &[grey, grey, grey, 1.0]);
        }
        _ = self.set_color_material(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE);
    }

    pub(super) fn attribute(&self, attribute: Attribute) -> Value {
        self.current.get(attribute_key(attribute))
    }

    pub(super) fn set_attribute(&mut self, attribute: Attribute, value: [f32; 4]) {
        let [x, y, z, _] = value;
        let value = match attribute {
            Attribute::NORMAL | Attribute::SECONDARY_COLOR => [x, y, z, 1.0],
            Attribute::FOG_COORD | Attribute::INDEX => [x, 0.0, 0.0, 1.0],
            Attribute::EDGE_FLAG => [f32::from(x != 0.0), 0.0, 0.0, 1.0],
            _ => value,
        };
        self.current.set(attribute_key(attribute), bits(value));
    }

    pub(super) fn material(&self, face: u32, pname: u32) -> Value {
        match self.current.get(material_key(face, pname)) {
            TRACKED => self.attribute(Attribute::COLOR),
            value => value,
        }
    }

    /// A hash of the materials, and of every attribute but the normal and the colour.
    pub(super) fn other_vertex_state(&self) -> u64 {
        let left_out = [Attribute::NORMAL, Attribute::COLOR].map(|it| (attribute_key(it), [0; 4]));
        let color = self.attribute(Attribute::COLOR);
        let tracked = self.tracked_keys().map(|key| (key, color));
        self.current.hash_with(tracked.chain(left_out))
    }

    /// The settings of a draw. Those of colour tracking show only in its vertices' materials.
    pub(super) fn settings_of_draw(&self) -> Rc<Values> {
        let mut settings = Rc::clone(&self.settings);
        if self.lights_vertices() {
            let is_tracking = |key: Key, _| key == TRACKING || key.name == GL_COLOR_MATERIAL;
            Rc::make_mut(&mut settings).remove_if(is_tracking);
        }
        settings
    }

    pub(super) fn set_material(
        &mut self,
        face: u32,
        pname: u32,
        of: &[f32],
    ) -> Result<(), GlError> {
        let keys = material_keys(face, pname)?;
        let value = match pname {
            GL_SHININESS if of[0] < 0.0 || of[0] > 128.0 => return Err(GlError::InvalidValue),
            GL_SHININESS => [of[0], 0.0, 0.0, 0.0],
            GL_COLOR_INDEXES => [of[0], of[1], of[2], 0.0],
            _ => [of[0], of[1], of[2], of[3]],
        };
        for key in keys {
            if self.current.get(key) != TRACKED {
                self.current.set(key, bits(value));
            }
        }
        Ok(())
    }

    pub(super) fn set_color_material(&mut self, face: u32, mode: u32) -> Result<(), GlError> {
        valid_enum(material_keys(face, mode).is_ok())?;
        valid_enum(mode != GL_SHININESS && mode != GL_COLOR_INDEXES)?;
        self.retracking(|model| model.set(TRACKING, [face, mode, 0, 0]));
        Ok(())
    }

    /// Makes a change during which every material has a value of its own.
    pub(super) fn retracking(&mut self, change: impl FnOnce(&mut Model)) {
        self.fill_tracked(self.attribute(Attribute::COLOR));
        change(self);
        self.fill_tracked(TRACKED);
    }

    fn tracked_keys(&self) -> impl Iterator<Item = Key> + use<> {
        let [face, mode, ..] = self.settings.get(TRACKING);
        let keys = || material_keys(face, mode).expect("the mode was checked");
        self.is_enabled(GL_COLOR_MATERIAL).then(keys).into_iter().flatten()
    }

    fn fill_tracked(&mut self, value: Value) {
        let keys = self.tracked_keys();
        self.current.extend(keys.map(|key| (key, value)));
    }
}
