//! The vertices of a pending draw that lies in no one place in the store.
//!
//! While it holds nothing but copies of stored meshes, a stream may be kept as a *recipe*: the words
//! that say how to make it. One that the [`Memo`](crate::memo::Memo) has seen need not be made.

use dlvm_compiler::{Attribute, Batch, Bits, Field, Layout, Placement, Quads};

use crate::store::Store;
use crate::templates::Template;

/// What is written over one copy of a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Stamp<'a> {
    pub normal: Option<&'a Bits>,
    pub color: Option<&'a Bits>,
    pub placement: Option<&'a Placement>,
}

pub(crate) struct Stream {
    batch: Batch,
    normal: Option<Field>,
    color: Option<Field>,
    /// For each copy: the mesh's position, a bit for each part of its stamp, and those parts.
    recipe: Vec<u32>,
    /// While there is a recipe, the vertices that it makes. The batch is then empty.
    recipe_vertices: Option<usize>,
}

impl Stream {
    pub fn new(quads: Quads) -> Stream {
        let batch = Batch::new(quads);
        Stream { batch, normal: None, color: None, recipe: Vec::new(), recipe_vertices: None }
    }

    /// Empties the stream, and starts a recipe if one is wanted.
    #[inline]
    pub fn reset(&mut self, layout: Layout, as_recipe: bool) {
        if layout != self.layout() {
            [self.normal, self.color] =
                [Attribute::NORMAL, Attribute::COLOR].map(|attribute| layout.field(attribute));
        }
        self.batch.reset(layout);
        self.recipe.clear();
        self.recipe_vertices = as_recipe.then_some(0);
    }

    #[inline(always)]
    pub fn layout(&self) -> Layout {
        self.batch.layout()
    }

    /// The number of vertices.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.recipe_vertices.unwrap_or(self.batch.count())
    }

    #[inline]
    pub fn recipe(&self) -> Option<&[u32]> {
        self.recipe_vertices.map(|_| &self.recipe[..])
    }

    /// Adds a copy of the mesh at `position`, whose template must stay until the stream is made.
    #[inline(always)]
    pub fn add_copy(&mut self, position: u32, template: &Template<'_>, stamp: Stamp<'_>) {
        let Some(vertices) = &mut self.recipe_vertices else {
            return self.make_copy(template, stamp);
        };
        *vertices += template.count();
        let parts = [stamp.normal.is_some(), stamp.color.is_some(), stamp.placement.is_some()];
        let parts = parts.iter().rfold(0, |bits, &is_there| bits << 1 | u32::from(is_there));
        self.recipe.extend_from_slice(&[position, parts]);
        for value in [stamp.normal, stamp.color].into_iter().flatten() {
            self.recipe.extend_from_slice(value);
        }
        if let Some(placement) = stamp.placement {
            placement.write(&mut self.recipe);
        }
    }

    #[inline(always)]
    fn make_copy(&mut self, template: &Template<'_>, stamp: Stamp<'_>) {
        let layout = self.layout();
        let (index_chunks, index_count) = template.indices();
        let (vertices, stride) =
            self.batch.extend(template.count(), template.vertices(), index_chunks, index_count);
        for (field, value) in [(self.normal, stamp.normal), (self.color, stamp.color)] {
            if let (Some(value), Some(field)) = (value, field) {
                field.fill(vertices, stride, bytemuck::cast_ref(value));
            }
        }
        if let Some(placement) = stamp.placement {
            placement.apply(layout, stride, vertices);
        }
    }

    /// The vertices, which are made now if there is a recipe.
    #[inline(always)]
    pub fn make(&mut self, store: &Store) -> &mut Batch {
        if self.recipe_vertices.take().is_some() {
            self.follow_recipe(store);
        }
        &mut self.batch
    }

    fn follow_recipe(&mut self, store: &Store) {
        fn take<'a, const N: usize>(words: &mut &'a [u32], is_there: bool) -> Option<&'a [u32; N]> {
            words.split_off(..if is_there { N } else { 0 })?.first_chunk()
        }
        let recipe = std::mem::take(&mut self.recipe);
        let mut words = &recipe[..];
        while let Some(&[position, parts]) = take(&mut words, true) {
            let (normal, color) =
                (take(&mut words, parts & 1 != 0), take(&mut words, parts & 2 != 0));
            let placement = (parts & 4 != 0).then(|| Placement::read(&mut words)).flatten();
            let template = store.template(position, self.layout()).expect("a template has stayed");
            self.make_copy(&template, Stamp { normal, color, placement: placement.as_ref() });
        }
        self.recipe = recipe;
    }
}
