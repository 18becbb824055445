//! Prints the playground's protocol as TypeScript types, for `web/scripts/types.js`.

fn main() {
    print!("{}", yieldc::typescript_declarations());
}
