fn main() -> std::process::ExitCode {
    glisten::run()
}
