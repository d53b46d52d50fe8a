// It reuses large blocks, where glibc's allocator would fault in fresh pages for every bake.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    glisten::run()
}
