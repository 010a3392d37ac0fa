//! Writes the checked-in tables that come from `gl.xml`.

use std::collections::HashSet;
use std::{fs, io};

use regex_lite::Regex;

use crate::registry::Registry;
use crate::repository;

const NOTICE: &str = "// Written by `cargo xtask generate` from Khronos's gl.xml. Do not edit.\n\n";

/// Each generated file's path and contents.
pub fn files() -> io::Result<Vec<(&'static str, String)>> {
    let registry = Registry::load();
    let attribute_calls = attribute_calls(&registry);

    // Reading the tables as text keeps this tool working while their output does not compile.
    let mut tables = attribute_calls.clone();
    for table in ["commands.rs", "variants.rs"] {
        tables += &fs::read_to_string(repository().join("compiler/src/table").join(table))?;
    }
    let mut hooks = String::new();
    for file in fs::read_dir(repository().join("gl/preload/src/hooks"))? {
        hooks += &fs::read_to_string(file?.path())?;
    }
    let mut handled = names(&tables, r"(?m)^ +([A-Z]\w+)\(");
    handled.extend(names(&hooks, r"fn gl(\w+)\("));

    let (aliases, foreign) = unhandled(&registry, &handled);
    Ok(vec![
        ("compiler/src/gl/generated.rs", constants(&registry)),
        ("compiler/src/table/generated.rs", format!("{NOTICE}{attribute_calls}\n{aliases}")),
        ("gl/preload/src/foreign/generated.rs", format!("{NOTICE}{foreign}")),
    ])
}

fn names(text: &str, pattern: &str) -> HashSet<String> {
    let pattern = Regex::new(pattern).expect("the pattern is valid");
    pattern.captures_iter(text).map(|found| format!("gl{}", &found[1])).collect()
}

fn constants(registry: &Registry) -> String {
    let rows = registry.constants.iter().map(|(name, value)| format!("    {name} = {value:#x},\n"));
    format!("{NOTICE}constants! {{\n{}}}\n", rows.collect::<String>())
}

/// The other names of handled functions, and the functions that nothing handles.
fn unhandled(registry: &Registry, handled: &HashSet<String>) -> (String, String) {
    let (mut aliases, mut foreign) = (String::new(), String::new());
    for function in registry.functions.iter().filter(|f| !handled.contains(&f.name)) {
        let name = &function.name;
        // The registry calls these aliases, but they address the conventional attributes.
        let differs = name.starts_with("glVertexAttrib") && name.ends_with("NV");
        match function.alias_of.as_ref().filter(|to| handled.contains(*to) && !differs) {
            Some(target) => aliases += &format!("            {name} = {target};\n"),
            None => foreign += &format!("    {name}\n"),
        }
    }
    let aliases = format!(
        "/// Calls a macro with `alias = function;` for each extension name of a known function.\n\
         #[macro_export]\nmacro_rules! for_each_alias {{\n    ($callback:ident) => {{\n        \
         $callback! {{\n{aliases}        }}\n    }};\n}}\n"
    );
    (aliases, format!("stubs! {{\n{foreign}}}\n"))
}

/// Entry-point rows for the type variants of `glVertex`, `glColor`, `glRasterPos` and their like.
fn attribute_calls(registry: &Registry) -> String {
    let pattern = Regex::new(
        "^gl(Vertex|Normal|Color|SecondaryColor|FogCoord|Index|TexCoord|MultiTexCoord|\
         VertexAttrib|RasterPos|WindowPos)([1-4]?)(N?)(b|s|i|f|d|ub|us|ui)(v?)$",
    )
    .expect("the pattern is valid");
    let mut rows = String::new();
    for function in registry.functions.iter().filter(|function| function.is_core) {
        let Some(found) = pattern.captures(&function.name) else { continue };
        let (_, [family, size, normalized, suffix, vector]) = found.extract();
        if ["glRasterPos4f", "glWindowPos3f"].contains(&function.name.as_str()) {
            continue;
        }
        let size = size.parse().unwrap_or(1);
        let kind = match suffix {
            "b" => "Byte",
            "s" => "Short",
            "i" => "Int",
            "f" => "Float",
            "d" => "Double",
            "ub" => "Ubyte",
            "us" => "Ushort",
            _ => "Uint",
        };
        let (selector, target, components) = match family {
            "Vertex" => ("", "attribute(Attribute::POSITION, ", "x y z w"),
            "Normal" => ("", "attribute(Attribute::NORMAL, ", "nx ny nz"),
            "Color" => ("", "attribute(Attribute::COLOR, ", "red green blue alpha"),
            "SecondaryColor" => ("", "attribute(Attribute::SECONDARY_COLOR, ", "red green blue"),
            "FogCoord" => ("", "attribute(Attribute::FOG_COORD, ", "coord"),
            "Index" => ("", "attribute(Attribute::INDEX, ", "c"),
            "TexCoord" => ("", "attribute(Attribute::TEX_COORD, ", "s t r q"),
            "MultiTexCoord" => ("target: Enum, ", "tex_coord(target, ", "s t r q"),
            "VertexAttrib" => ("index: Uint, ", "generic(index, ", "x y z w"),
            "RasterPos" => ("", "raster_pos(", "x y z w"),
            _ => ("", "window_pos(", "x y z"),
        };
        let is_normalized = normalized == "N" || family == "Normal" || family.ends_with("Color");
        let convert = if is_normalized { "normalized" } else { "floats" };
        let components: Vec<_> = components.split(' ').take(size).collect();
        let (params, values) = if vector.is_empty() {
            let params: Vec<_> = components.iter().map(|name| format!("{name}: {kind}")).collect();
            (params.join(", "), format!("&[{}]", components.join(", ")))
        } else {
            (format!("v: {kind}s[{size}]"), "v".to_owned())
        };
        let name = &function.name[2..];
        rows += &format!(
            "            {name}({selector}{params}) => {target}{convert}::<_, {size}>({values}));\n"
        );
    }
    format!(
        "#[doc(hidden)]\n#[macro_export]\nmacro_rules! with_attribute_calls {{\n    \
         ($callback:ident $($rows:tt)*) => {{\n        $callback! {{\n            $($rows)*\n\
         {rows}        }}\n    }};\n}}\n"
    )
}

#[test]
fn checked_in_files_are_fresh() {
    for (path, text) in files().unwrap() {
        let checked_in = fs::read_to_string(repository().join(path)).unwrap();
        assert!(checked_in == text, "{path} is stale: run `cargo xtask generate`");
    }
}
