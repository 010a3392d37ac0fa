//! Writing parts as binary glTF.

use anyhow::{Context, ensure};
use glam::Vec3;
use gltf::binary::{Glb, Header};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Index, Material, Mesh, Node, Root, Scene};

use crate::collector::Part;

#[derive(Default)]
struct Model {
    root: Root,
    data: Vec<u8>,
}

impl Model {
    fn accessor(&mut self, type_: Type, values: impl Iterator<Item = f32>) -> Accessor {
        let start = self.data.len();
        self.data.extend(values.flat_map(f32::to_le_bytes));
        let bytes = self.data.len() - start;
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: bytes.into(),
            byte_stride: None,
            target: Some(Valid(Target::ArrayBuffer)),
            name: None,
            extensions: None,
            extras: Default::default(),
        });
        Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: (bytes / size_of::<f32>() / type_.multiplicity()).into(),
            component_type: Valid(GenericComponentType(ComponentType::F32)),
            type_: Valid(type_),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    fn primitive(&mut self, part: &Part) -> anyhow::Result<Primitive> {
        ensure!(part.positions.iter().all(|at| at.is_finite()), "a vertex is not finite");
        let bound = |pick| part.positions.iter().copied().reduce(pick).map(|v| v.to_array().into());
        let positions = Accessor {
            min: bound(Vec3::min as fn(_, _) -> _),
            max: bound(Vec3::max),
            ..self.accessor(Type::Vec3, part.positions.iter().flat_map(Vec3::to_array))
        };
        let colors = part.colors.iter().flatten().map(|level| level.clamp(0.0, 1.0));
        let colors = self.accessor(Type::Vec4, colors);
        let normals = (!part.normals.is_empty())
            .then(|| self.accessor(Type::Vec3, part.normals.iter().flat_map(Vec3::to_array)));
        let attributes = [(Semantic::Positions, positions), (Semantic::Colors(0), colors)]
            .into_iter()
            .chain(normals.map(|normals| (Semantic::Normals, normals)))
            .map(|(semantic, accessor)| (Valid(semantic), self.root.push(accessor)));
        Ok(Primitive {
            attributes: attributes.collect(),
            // glTF numbers its modes as GL does.
            mode: gltf::json::deserialize::from_value((part.mode as u32).into())
                .context("glTF has no such primitive")?,
            material: Some(Index::new(0)),
            indices: None,
            targets: None,
            extensions: None,
            extras: Default::default(),
        })
    }
}

/// One scene with a named node for each set of parts.
pub fn to_glb(nodes: impl IntoIterator<Item = (String, Vec<Part>)>) -> anyhow::Result<Vec<u8>> {
    let mut model = Model::default();
    let mut material = Material { double_sided: true, ..Material::default() };
    material.pbr_metallic_roughness.metallic_factor.0 = 0.0;
    model.root.push(material);

    let mut scene =
        Scene { nodes: vec![], name: None, extensions: None, extras: Default::default() };
    for (name, parts) in nodes {
        let primitives =
            parts.iter().map(|part| model.primitive(part)).collect::<Result<_, _>>()?;
        let mesh = Mesh {
            primitives,
            weights: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        let mesh = Some(model.root.push(mesh));
        scene.nodes.push(model.root.push(Node { mesh, name: Some(name), ..Node::default() }));
    }
    let Model { mut root, data } = model;
    root.scene = Some(root.push(scene));
    let byte_length = data.len().into();
    root.push(Buffer {
        byte_length,
        uri: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    });
    // The writer works out the length.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    Ok(Glb { header, json: root.to_vec()?.into(), bin: Some(data.into()) }.to_vec()?)
}
