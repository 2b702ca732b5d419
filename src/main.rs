mod metadata;

fn main() {}
