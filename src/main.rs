fn main() -> std::process::ExitCode {
    cuda_hdrfix::main()
}
