fn steps(mut n: u64) -> u32 {
    let mut count = 0;
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        count += 1;
    }
    count
}

#[allow(dead_code)]
fn never_called() {}

fn main() {
    std::process::exit((steps(27) != 111) as i32);
}
