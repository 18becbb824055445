//! Does what `wasm-bindgen --target web` does, so that nobody has to install a matching version.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: yieldc-bindgen MODULE FOLDER".into());
    };
    Bindgen::new()
        .input_path(module)
        .out_name("yieldc")
        .web(true)?
        .typescript(true)
        .ts_typed_array_buffers(true)
        // The page compiles the module once and hands it to each worker, so no worker fetches it.
        .omit_default_module_path(true)
        .generate(folder)?;
    Ok(())
}
