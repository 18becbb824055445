//! However a file's lines are broken and indented, formatting keeps its tree.

use super::{format, parse};
use crate::diagnostic::Findings;
use crate::source::{File, FileId, Sources};

/// One declaration in each paragraph. `~` marks where there may be a gap, but need not be.
const SAMPLE: &str = "\
extends ~\"base\" with \"a\"~,~\"b\"

input k~:~0~..~1~=~0~,~secondary

input table~:~set of T~=~a+b

let step~=~match k~{~0~=>~1~,~else~=>~(~2~+~match j~{~a~=>~3~}~)~}

let a~=~if b and not c then~[~d~,~e~]~else f~.~g~[~h~]~with i~=~j~+~1~,~k~=~-~2

let b~=~input~+~rule~*~min(~table~,~add~)~-~let~.~patch

let c~=~best possible g in T where g~.~x_2~>=~1 or g not in s by sum h in U of h~.~n

wet~:~never a and b or c~\"no\"

replace default k~=~1

expect a~==~match k~{~0~=>~1~}~at b c~=~d

always~(~a with b~=~c~)~>=~a

enum T~{~a b~,~c~}

rule yield per good~:~whole~,~float32~,~at least 0~{~a~:~+~step~%~round down b~,~c when d last~}

rule r~{
g~:~when a~{~b x 2~}~else when~(~c or d~)~{~e x~(~match k~{~0~=>~1~}~)~}~else~{~f~:~=~-1~}
}

action sow per c in Crop where c~.~sown~{
bare~:~needs not crop~\"no\"
sets a~=~b~,~c~=~d
}

patch action sow~{~takes value~+~1~}

patch yield~{~after a~{~b~+~1~}~}

patch T as g~{
name a~:~T~? b
one _+1 _-c
}";

fn file() -> FileId {
    Sources::default().add(File::new("", None, String::new()))
}

/// The tree without its places, or `None` if the text has a mistake.
fn tree(text: &str) -> Option<String> {
    let mut findings = Findings::default();
    let declarations = parse(file(), text, &mut findings);
    let tree = format!("{declarations:?}");
    let mut pieces = tree.split("Span {");
    let first = pieces.next();
    let rest = pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest));
    let is_sound = !findings.has_errors() && !tree.contains("Assignment");
    is_sound.then(|| first.into_iter().chain(rest).collect())
}

fn respaced(declaration: &str, random: &mut fastrand::Rng) -> String {
    let mut text = " ".repeat(random.usize(0..2));
    for c in declaration.chars() {
        let indent = " ".repeat(random.usize(0..5));
        match (c, random.usize(0..14)) {
            (' ' | '~', 0) | ('\n', _) => text += &format!("\n{indent}"),
            (' ' | '~', 1) if random.bool() => text += &format!("\n\n\t{indent}"),
            ('~', 2..8) => {}
            (' ' | '~', _) => text += &format!(" {indent}"),
            _ => text.push(c),
        }
    }
    text
}

#[test]
fn formatting_keeps_the_tree_whatever_the_line_breaks() {
    let mut random = fastrand::Rng::with_seed(13);
    let declarations: Vec<&str> = SAMPLE.split("\n\n").collect();
    for declaration in &declarations {
        let mut broken = 0;
        for _ in 0..400 {
            let neighbour = declarations[random.usize(..declarations.len())].replace('~', " ");
            let varied = respaced(declaration, &mut random);
            let text = format!("{varied}\n{neighbour}");
            let Some(before) = tree(&text) else { continue };
            broken += usize::from(varied.lines().count() > declaration.lines().count());
            let tidy = format(file(), &text).unwrap_or_else(|why| panic!("{text}\n{why:?}"));
            assert_eq!(tree(&tidy), Some(before), "{text}\nbecame\n{tidy}");
            assert_eq!(format(file(), &tidy).unwrap(), tidy, "{text}");
        }
        assert!(broken > 0, "no readable variant of `{declaration}` has a new line break");
    }
}

#[test]
fn a_result_that_would_mean_something_else_is_refused() {
    // Spaced out, the last line would start a declaration, and its comment keeps it from joining.
    let text = "let a = 1 + # one\n  input+2\n";
    assert!(tree(text).is_some());
    let refusal = format(file(), text).unwrap_err();
    assert!(refusal.iter().any(|finding| finding.message.contains("can't be formatted")));
}
