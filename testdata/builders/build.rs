fn main() {
    cc::Build::new().cuda(true).cudart("static").file("kernel.cu").compile("kernel");
}
