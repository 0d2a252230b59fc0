unsafe extern "C" {
    safe fn report(count: i32);
}

fn main() {
    report(10);
}
