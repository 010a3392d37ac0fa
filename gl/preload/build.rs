//! Links the library so that its references to its own GL symbols cannot be interposed.

fn main() {
    // Old programs define function pointers with the names of GL functions.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic");
}
