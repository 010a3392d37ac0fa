//! Compiling batches of shapes into executable memory.

#![allow(unsafe_code)]

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module as _, default_libcall_names};
use target_lexicon::{Endianness, PointerWidth};

use crate::abi::Replay;
use crate::{Shape, codegen};

/// Why there is no native code. The lists go on running on the VM.
#[derive(Clone, Debug)]
pub struct CompileError(String);

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot make native code: {}", self.0)
    }
}

impl std::error::Error for CompileError {}

fn failure(error: impl fmt::Display) -> CompileError {
    CompileError(error.to_string())
}

/// The executable memory of one batch. It is written first and made executable afterwards, and it
/// is freed with the last [`Code`] in it.
pub struct Module {
    // The lock only makes the type `Sync`: nothing uses the module until it is dropped.
    jit: Mutex<Option<JITModule>>,
    bytes: usize,
}

impl Module {
    /// The size of the machine code.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn new() -> Result<Module, CompileError> {
        let builder = JITBuilder::with_isa(host_isa()?, default_libcall_names());
        Ok(Module { jit: Mutex::new(Some(JITModule::new(builder))), bytes: 0 })
    }

    fn jit(&mut self) -> &mut JITModule {
        self.jit.get_mut().ok().and_then(Option::as_mut).expect("the module is not dropped yet")
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        if let Some(jit) = self.jit.get_mut().ok().and_then(Option::take) {
            // SAFETY: the only pointers into the memory are in `Code`s, which keep the module alive.
            unsafe { jit.free_memory() };
        }
    }
}

/// A replay function.
pub struct Code {
    pub(crate) replay: Replay,
    pub(crate) shape: Shape,
    module: Arc<Module>,
}

impl Code {
    /// The batch that it was compiled in.
    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }
}

fn host_isa() -> Result<OwnedTargetIsa, CompileError> {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in
        [("opt_level", "speed"), ("enable_verifier", verify), ("unwind_info", "false")]
    {
        flags.set(name, value).map_err(failure)?;
    }
    let isa = cranelift_native::builder()
        .map_err(failure)?
        .finish(settings::Flags::new(flags))
        .map_err(failure)?;
    match (isa.triple().endianness(), isa.triple().pointer_width()) {
        (Ok(Endianness::Little), Ok(PointerWidth::U64)) => Ok(isa),
        _ => Err(failure("the target is not 64-bit and little-endian")),
    }
}

/// Compiles a function into the module, and returns it with its size.
fn define(
    jit: &mut JITModule,
    shape: &Shape,
    listing: Option<&mut Listing>,
) -> Result<(FuncId, usize), CompileError> {
    let mut context = jit.make_context();
    let config = jit.target_config();
    codegen::generate(&mut context.func, &mut FunctionBuilderContext::new(), config, shape);
    let id = jit.declare_anonymous_function(&context.func.signature).map_err(failure)?;
    context.set_disasm(listing.is_some());
    jit.define_function(id, &mut context).map_err(failure)?;
    let code = context.compiled_code().ok_or_else(|| failure("Cranelift gave no code"))?;
    if let Some(listing) = listing {
        *listing = Listing {
            clif: context.func.display().to_string(),
            asm: code.vcode.clone().unwrap_or_default(),
        };
    }
    Ok((id, code.code_buffer().len()))
}

fn catching_panics<T>(work: impl FnOnce() -> Result<T, CompileError>) -> Result<T, CompileError> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(failure("the code generator panicked")))
}

/// Compiles shapes into one module, and returns their code in the same order.
pub fn compile(shapes: Vec<Shape>) -> Result<Vec<Arc<Code>>, CompileError> {
    catching_panics(|| {
        let mut module = Module::new()?;
        let mut ids = Vec::new();
        for shape in &shapes {
            let (id, bytes) = define(module.jit(), shape, None)?;
            module.bytes += bytes;
            ids.push(id);
        }
        module.jit().finalize_definitions().map_err(failure)?;
        let entries: Vec<_> =
            ids.into_iter().map(|id| module.jit().get_finalized_function(id)).collect();
        let module = Arc::new(module);
        let code = |(shape, entry)| {
            // SAFETY: `codegen::generate` gave the function this signature and the C convention.
            let replay = unsafe { std::mem::transmute::<*const u8, Replay>(entry) };
            Arc::new(Code { replay, shape, module: Arc::clone(&module) })
        };
        Ok(shapes.into_iter().zip(entries).map(code).collect())
    })
}

/// A replay function as text.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// Cranelift's IR, after its optimiser.
    pub clif: String,
    /// The machine instructions.
    pub asm: String,
}

/// Compiles a shape only to show the result.
pub fn listing(shape: &Shape) -> Result<Listing, CompileError> {
    catching_panics(|| {
        let mut listing = Listing::default();
        define(Module::new()?.jit(), shape, Some(&mut listing))?;
        Ok(listing)
    })
}
