//! Parameter types, spelled so that equal types give equal strings.

use tree_sitter::Node;

use super::{Aliases, inner_declarator};

pub fn types(list: Node, text: &str, aliases: &Aliases) -> Vec<String> {
    let mut types: Vec<String> = list
        .children(&mut list.walk())
        .filter(|node| node.is_named() || node.kind() == "...")
        .map(|parameter| parameter_type(parameter, text, aliases))
        .collect();
    if types == ["void"] {
        types.clear();
    }
    types
}

fn parameter_type(parameter: Node, text: &str, aliases: &Aliases) -> String {
    let Some(base) = parameter.child_by_field_name("type") else {
        return text[parameter.byte_range()].to_owned();
    };
    let written = &text[base.byte_range()];
    let plain = aliases.get(written.as_bytes()).unwrap_or(written);
    // Each level is a type built on the one before, and whether it is const.
    let mut levels = Vec::new();
    for (index, words) in plain.split('*').enumerate() {
        let level = if index == 0 {
            base_type(words.trim())
        } else {
            "*".to_owned()
        };
        levels.push((level, words.split(' ').any(|word| word == "const")));
    }
    if let Some((_, is_named_const)) = levels.last_mut() {
        *is_named_const |= is_const(parameter, text);
    }
    for node in std::iter::successors(parameter.child_by_field_name("declarator"), |node| {
        inner_declarator(*node)
    }) {
        match node.kind().trim_start_matches("abstract_") {
            "pointer_declarator" | "array_declarator" => {
                levels.push(("*".to_owned(), is_const(node, text)))
            }
            "reference_declarator" => levels.push(("&".to_owned(), false)),
            "function_declarator" => {
                let inner = node
                    .child_by_field_name("parameters")
                    .map(|list| types(list, text, aliases));
                levels.push((format!("({})", inner.unwrap_or_default().join(", ")), false));
            }
            _ => {}
        }
    }
    // The outermost const is no part of the function's type.
    let outermost = levels.len() - 1;
    let spelled = levels
        .into_iter()
        .enumerate()
        .map(|(index, (level, is_const))| {
            if is_const && index < outermost {
                level + " const"
            } else {
                level
            }
        });
    spelled.collect::<Vec<_>>().join(" ")
}

fn is_const(node: Node, text: &str) -> bool {
    node.named_children(&mut node.walk())
        .any(|child| child.kind() == "type_qualifier" && &text[child.byte_range()] == "const")
}

/// `long`, `long int` and `int signed long` are one type.
fn base_type(written: &str) -> String {
    let is_char = written.split(' ').any(|word| word == "char");
    let is_implied =
        |word: &str| word == "int" || word == "const" || (word == "signed" && !is_char);
    let mut words: Vec<&str> = written
        .split(' ')
        .filter(|word| !is_implied(word))
        .collect();
    words.sort_unstable();
    if words.is_empty() {
        "int".to_owned()
    } else {
        words.join(" ")
    }
}
