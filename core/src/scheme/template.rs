//! Reads the `signed` field of a description, such as `{timestamp}.{body}`.

use super::{Part, Role, headers::HeaderTable};

/// Every part is hashed for every secret, so their number is bounded.
const MAX_PARTS: usize = 32;

pub(super) fn read(
    template: &str,
    id_field: Option<usize>,
    headers: &mut HeaderTable,
) -> Result<Vec<Part>, &'static str> {
    let mut parts = Vec::new();
    let mut characters = template.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        if character == '{' && !rest.starts_with('{') {
            let (name, after) = rest.split_once('}').ok_or("has a { with no }: write {{ for a brace")?;
            parts.push(placeholder(name.trim_ascii(), id_field, headers)?);
            characters = after.chars();
            continue;
        }
        if matches!(character, '{' | '}') && characters.next() != Some(character) {
            return Err("has a } with no {: write }} for a brace");
        }
        match parts.last_mut() {
            Some(Part::Literal(text)) => text.push(character),
            _ => parts.push(Part::Literal(character.into())),
        }
    }
    if parts.iter().filter(|part| **part == Part::Body).count() != 1 {
        return Err("must hold {body} once: a signature that leaves the body out protects nothing");
    }
    if parts.len() > MAX_PARTS {
        return Err("has over 32 parts");
    }
    Ok(parts)
}

fn placeholder(name: &str, id_field: Option<usize>, headers: &mut HeaderTable) -> Result<Part, &'static str> {
    if let Some(header) = name.strip_prefix("header:") {
        return match headers.role_or_field(header)? {
            Role::Signature => Err("cannot sign the signature header"),
            Role::Timestamp => Ok(Part::Timestamp),
            Role::Field(field) => Ok(Part::Field(field)),
        };
    }
    match name {
        "body" => Ok(Part::Body),
        "timestamp" => Ok(Part::Timestamp),
        "method" => Ok(Part::Method),
        "url" => Ok(Part::Url),
        "id" => id_field.map(Part::Field).ok_or("holds {id}, so id.header is required"),
        _ => {
            Err("has an unknown placeholder: use {body}, {timestamp}, {id}, {method}, {url} or {header:Name}")
        }
    }
}
