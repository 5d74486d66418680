//! Reports the linker and flags that the user has set up in Cargo, for zx2rs to give to rustc.

fn main() {
    for name in ["RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS"] {
        if let Ok(value) = std::env::var(name) {
            println!("cargo::rustc-env=ZX2RS_{name}={value}");
        }
    }
}
