//! Does what `wasm-bindgen --target web` does, so that nobody has to install a matching version.

mod shrinking;

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: yieldc-bindgen MODULE FOLDER".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("yieldc")
        .web(true)?
        .typescript(true)
        .ts_typed_array_buffers(true)
        // The page compiles the module once and hands it to each worker, so no worker fetches it.
        .omit_default_module_path(true)
        .generate_output()?;
    shrinking::trap_on_panics(output.wasm_mut());
    shrinking::erase_panic_places(output.wasm_mut());
    shrinking::name_by_size(output.wasm_mut());
    output.emit(folder)?;
    Ok(())
}
