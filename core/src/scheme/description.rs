//! Turns a description into rules, and refuses one that could not work.

use super::{
    EventId, KeyRule, Part, Role, Rules, SignatureFormat, Unit, headers::HeaderTable, object::Object,
    template,
};
use crate::{ConfigError, encoding::Encoding, mac::Hash};

const MAX_DESCRIPTION_SIZE: usize = 16 * 1024;
/// An event id is looked for by recursion, one level for each name.
const MAX_ID_DEPTH: usize = 8;

pub(super) fn read(text: &str) -> Result<Rules, ConfigError> {
    if text.len() > MAX_DESCRIPTION_SIZE {
        return Err(ConfigError::new("the scheme description is over 16 KiB"));
    }
    let root =
        Object::root(text, &["name", "hash", "signed", "signature", "timestamp", "key", "id", "delivery"])?;
    let signature =
        root.object("signature", &["header", "prefix", "separator", "encoding", "multiple", "hint"])?;
    let signature = root.required("signature", signature)?;
    let timestamp = root.object("timestamp", &["header", "prefix", "unit"])?;
    let id = root.object("id", &["header", "json"])?;

    let mut headers = HeaderTable::default();
    if !add_headers(&signature, Role::Signature, &mut headers)? {
        return Err(signature.mistake("header", "is required"));
    }
    let mut format = signature_format(&signature)?;
    let timestamp_unit =
        timestamp.map(|object| read_timestamp(&object, &mut format, &mut headers)).transpose()?;
    let (id_field, id_path) = id.map_or(Ok((None, None)), |object| read_id(&object, &mut headers))?;

    let signed = root.required("signed", root.text("signed")?)?;
    let signed =
        template::read(&signed, id_field, &mut headers).map_err(|problem| root.mistake("signed", problem))?;
    let signs_timestamp = signed.contains(&Part::Timestamp);
    if signs_timestamp && timestamp_unit.is_none() {
        return Err(root.mistake("timestamp", "is required, since signed holds {timestamp}"));
    }

    // An id that the signature leaves out cannot be trusted alone, so it only joins the event key.
    let signed_id = id_field.filter(|field| signed.contains(&Part::Field(*field)));
    let mut delivery = Vec::from_iter(id_field.filter(|_| signed_id.is_none()));
    read_delivery(&root, &mut delivery, &mut headers)?;

    Ok(Rules {
        name: read_name(&root)?,
        description: text.into(),
        hash: root
            .choice("hash", ["sha256", "sha512"], [Hash::Sha256, Hash::Sha512])?
            .unwrap_or(Hash::Sha256),
        key: read_key(&root)?,
        headers,
        signature: format,
        timestamp_unit,
        signs_timestamp,
        signs_url: signed.contains(&Part::Url),
        signed,
        event_id: signed_id.map(EventId::Field).or(id_path.map(EventId::Json)).unwrap_or(EventId::None),
        id_field,
        delivery,
    })
}

fn read_name(root: &Object<'_>) -> Result<String, ConfigError> {
    let name = root.text("name")?.unwrap_or("custom".into());
    // It becomes a metric label and appears in logs.
    if !(1..=64).contains(&name.len()) || !is_plain_text(&name) {
        return Err(root.mistake("name", "must be 1 to 64 printable ASCII characters"));
    }
    Ok(name)
}

fn is_plain_text(text: &str) -> bool {
    text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
}

/// Adds the names in `object`'s `header` field, and says whether there were any.
fn add_headers(object: &Object<'_>, role: Role, headers: &mut HeaderTable) -> Result<bool, ConfigError> {
    let names = object.texts("header")?;
    for name in &names {
        headers.add(name, role).map_err(|problem| object.mistake("header", problem))?;
    }
    Ok(!names.is_empty())
}

fn signature_format(signature: &Object<'_>) -> Result<SignatureFormat, ConfigError> {
    let separator = signature.text("separator")?.unwrap_or(",".into());
    let delimiter = match separator.as_bytes() {
        [b' '] => b' ',
        // The others are base64's own.
        [mark] | [mark, b' '] if mark.is_ascii_punctuation() && !b"+/=".contains(mark) => *mark,
        _ => return Err(signature.mistake("separator", "must be a space, or one punctuation mark but + / =")),
    };
    let encoding = signature.choice("encoding", ["hex", "base64"], [Encoding::Hex, Encoding::Base64])?;
    let mut format = SignatureFormat {
        prefixes: Vec::new(),
        takes_bare: false,
        timestamp_prefix: None,
        hint_prefix: None,
        separator,
        delimiter,
        encoding: signature.required("encoding", encoding)?,
        multiple: signature.flag("multiple")?,
    };
    let prefixes = signature.texts("prefix")?;
    format.takes_bare = prefixes.is_empty() || prefixes.iter().any(String::is_empty);
    for prefix in prefixes {
        if !prefix.is_empty() {
            check_prefix(signature, "prefix", &prefix, &format)?;
        }
        format.prefixes.push(prefix);
    }
    format.hint_prefix = read_prefix(signature, "hint", &format)?;
    Ok(format)
}

fn read_prefix(
    object: &Object<'_>,
    field: &str,
    format: &SignatureFormat,
) -> Result<Option<String>, ConfigError> {
    let Some(prefix) = object.text(field)? else { return Ok(None) };
    check_prefix(object, field, &prefix, format).map(|()| Some(prefix))
}

/// Refuses a prefix that could never be matched, or could take an entry meant for one already in `format`.
fn check_prefix(
    object: &Object<'_>,
    field: &str,
    prefix: &str,
    format: &SignatureFormat,
) -> Result<(), ConfigError> {
    let starts_well =
        prefix.bytes().next().is_some_and(|first| ![b' ', b',', format.delimiter].contains(&first));
    if !starts_well || !is_plain_text(prefix) || prefix.len() > 64 {
        return Err(object
            .mistake(field, "must be 1 to 64 printable ASCII characters, not starting with a separator"));
    }
    if format.takes_bare && prefix.bytes().all(|byte| format.encoding.has_digit(byte)) {
        return Err(object.mistake(field, "could be the start of a signature: end it with a mark such as ="));
    }
    let overlaps =
        |other: &String| !other.is_empty() && (other.starts_with(prefix) || prefix.starts_with(other));
    if format.prefixes.iter().chain(&format.hint_prefix).any(overlaps) {
        return Err(
            object.mistake(field, "must not start with another entry's prefix, or be the start of one")
        );
    }
    Ok(())
}

fn read_timestamp(
    timestamp: &Object<'_>,
    format: &mut SignatureFormat,
    headers: &mut HeaderTable,
) -> Result<Unit, ConfigError> {
    format.timestamp_prefix = read_prefix(timestamp, "prefix", format)?;
    if add_headers(timestamp, Role::Timestamp, headers)? == format.timestamp_prefix.is_some() {
        return Err(timestamp.mistake("header", "or timestamp.prefix is required, but not both"));
    }
    let unit = timestamp.choice("unit", ["seconds", "milliseconds"], [Unit::Seconds, Unit::Milliseconds])?;
    Ok(unit.unwrap_or(Unit::Seconds))
}

/// The id's field, or its path in the body.
fn read_id(
    id: &Object<'_>,
    headers: &mut HeaderTable,
) -> Result<(Option<usize>, Option<Vec<String>>), ConfigError> {
    let field = headers.new_field().map_err(|problem| id.mistake("header", problem))?;
    match (add_headers(id, Role::Field(field), headers)?, id.text("json")?) {
        (true, None) => Ok((Some(field), None)),
        (false, Some(path)) => {
            let names: Vec<String> =
                path.strip_prefix("$.").unwrap_or(&path).split('.').map(String::from).collect();
            if names.len() > MAX_ID_DEPTH || names.iter().any(String::is_empty) {
                return Err(
                    id.mistake("json", "must be 1 to 8 member names joined by dots, such as event.id")
                );
            }
            Ok((None, Some(names)))
        }
        _ => Err(id.mistake("header", "or id.json is required, but not both")),
    }
}

fn read_delivery(
    root: &Object<'_>,
    fields: &mut Vec<usize>,
    headers: &mut HeaderTable,
) -> Result<(), ConfigError> {
    for name in root.texts("delivery")? {
        match headers.role_or_field(&name).map_err(|problem| root.mistake("delivery", problem))? {
            Role::Field(field) if fields.contains(&field) => {}
            Role::Field(field) => fields.push(field),
            _ => {
                return Err(
                    root.mistake("delivery", "cannot name the signature or timestamp: a retry changes them")
                );
            }
        }
    }
    Ok(())
}

fn read_key(root: &Object<'_>) -> Result<KeyRule, ConfigError> {
    let Some(key) = root.object("key", &["prefix", "encoding", "refuse"])? else {
        return Ok(KeyRule::default());
    };
    let refuse = key.text_map("refuse")?;
    if refuse.iter().any(|(prefix, kind)| prefix.is_empty() || !is_plain_text(prefix) || !is_plain_text(kind))
    {
        return Err(key.mistake("refuse", "must map non-empty prefixes to what they are, in printable ASCII"));
    }
    let encodings = [None, Some(Encoding::Base64), Some(Encoding::Hex)];
    Ok(KeyRule {
        prefix: key.text("prefix")?.unwrap_or_default(),
        encoding: key.choice("encoding", ["text", "base64", "hex"], encodings)?.flatten(),
        refuse,
    })
}
