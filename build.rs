//! Saved witnesses are compiled in, so a new or changed one must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=src/claims/witnesses");
}
