//! The parts of Khronos's `gl.xml` that the generators use.

use std::collections::{HashMap, HashSet};

use roxmltree::{Document, Node};

pub struct Registry {
    /// Core names come before extension names, and older before newer.
    pub constants: Vec<(String, u32)>,
    /// Sorted by name.
    pub functions: Vec<Function>,
}

pub struct Function {
    pub name: String,
    pub alias_of: Option<String>,
    pub is_core: bool,
}

fn children<'a>(node: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// The names of the `tag` items that the given features or extensions require, in order.
fn required<'a>(owners: &[Node<'a, 'a>], tag: &'a str) -> Vec<&'a str> {
    let blocks = owners.iter().flat_map(|owner| children(*owner, "require"));
    blocks.flat_map(|block| children(block, tag)).filter_map(|n| n.attribute("name")).collect()
}

fn parse_value(text: &str) -> Option<u32> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

impl Registry {
    /// Reads desktop OpenGL and its extensions.
    pub fn load() -> Registry {
        let text = std::str::from_utf8(khronos_api::GL_XML).expect("gl.xml is UTF-8");
        let document = Document::parse(text).expect("gl.xml is well formed");
        let root = document.root_element();
        let lists_gl = |node: &Node, attribute| {
            node.attribute(attribute).is_some_and(|apis: &str| apis.split('|').any(|a| a == "gl"))
        };
        let core: Vec<_> = children(root, "feature").filter(|n| lists_gl(n, "api")).collect();
        let extensions = children(root, "extensions").flat_map(|n| children(n, "extension"));
        let mut all = core.clone();
        all.extend(extensions.filter(|n| lists_gl(n, "supported")));

        let mut values: HashMap<_, _> = children(root, "enums")
            .flat_map(|block| children(block, "enum"))
            .filter(|n| n.attribute("api").is_none_or(|api| api == "gl"))
            .filter_map(|n| Some((n.attribute("name")?, parse_value(n.attribute("value")?)?)))
            .collect();
        let constants = required(&all, "enum")
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), values.remove(name)?)))
            .collect();

        let core_names: HashSet<_> = required(&core, "command").into_iter().collect();
        let all_names: HashSet<_> = required(&all, "command").into_iter().collect();
        let mut functions: Vec<_> = children(root, "commands")
            .flat_map(|block| children(block, "command"))
            .filter_map(|command| {
                let name = children(children(command, "proto").next()?, "name").next()?.text()?;
                let alias = children(command, "alias").next().and_then(|n| n.attribute("name"));
                all_names.contains(name).then(|| Function {
                    name: name.to_owned(),
                    alias_of: alias.map(str::to_owned),
                    is_core: core_names.contains(name),
                })
            })
            .collect();
        functions.sort_by(|a, b| a.name.cmp(&b.name));
        Registry { constants, functions }
    }
}
