//! The names of the headers that a scheme reads.

use std::sync::Arc;

/// These two bound the state that a verification keeps on the stack.
pub(crate) const MAX_HEADER_NAMES: usize = 16;
pub(crate) const MAX_FIELDS: usize = 8;
/// With `HTTP_` before it, a name's length is still the number of a bit in `lengths`.
const MAX_NAME_SIZE: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Signature,
    Timestamp,
    Field(usize),
}

pub(crate) fn is_header_name(name: &str) -> bool {
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    (1..=MAX_NAME_SIZE).contains(&name.len()) && name.bytes().all(is_token)
}

pub(crate) fn cgi_name(name: &str) -> String {
    let cgi = name.to_ascii_uppercase().replace('-', "_");
    if cgi == "CONTENT_TYPE" || cgi == "CONTENT_LENGTH" { cgi } else { format!("HTTP_{cgi}") }
}

#[derive(Clone)]
struct Name {
    http: Arc<str>,
    cgi: String,
    role: Role,
}

impl Name {
    fn is(&self, name: &[u8]) -> bool {
        self.http.as_bytes().eq_ignore_ascii_case(name) || self.cgi.as_bytes().eq_ignore_ascii_case(name)
    }
}

/// Names with the same role are alternatives, in order of preference.
#[derive(Clone, Default)]
pub(crate) struct HeaderTable {
    names: Vec<Name>,
    /// A bit for the length of each spelling. Most of a request's headers are passed over on this alone.
    lengths: u128,
    fields: usize,
}

impl HeaderTable {
    pub(super) fn add(&mut self, name: &str, role: Role) -> Result<(), &'static str> {
        let name = name.trim_ascii();
        if !is_header_name(name) {
            return Err("must be a header's name, such as X-Signature, of at most 100 characters");
        }
        let cgi = cgi_name(name);
        if self.find(name.as_bytes()).or(self.find(cgi.as_bytes())).is_some() {
            return Err("names a header that the scheme already uses");
        }
        if self.names.len() == MAX_HEADER_NAMES {
            return Err("takes the scheme past 16 header names");
        }
        self.lengths |= 1 << name.len() | 1 << cgi.len();
        self.names.push(Name { http: name.into(), cgi, role });
        Ok(())
    }

    /// Numbers a new field, whose names are then added under `Role::Field`.
    pub(super) fn new_field(&mut self) -> Result<usize, &'static str> {
        if self.fields == MAX_FIELDS {
            return Err("takes the scheme past 8 id, type, signed and delivery headers");
        }
        self.fields += 1;
        Ok(self.fields - 1)
    }

    /// The role that `name` has, which is a new field unless the scheme already reads that header.
    pub(super) fn role_or_field(&mut self, name: &str) -> Result<Role, &'static str> {
        if let Some((_, role)) = self.find(name.trim_ascii().as_bytes()) {
            return Ok(role);
        }
        let role = Role::Field(self.new_field()?);
        self.add(name, role).map(|()| role)
    }

    /// The number of the field that has this name, which must not be the signature's or the timestamp's.
    pub(super) fn field(&mut self, name: &str) -> Result<usize, &'static str> {
        match self.role_or_field(name)? {
            Role::Field(field) => Ok(field),
            _ => Err("cannot name the signature or timestamp: a retry changes them"),
        }
    }

    pub(super) fn with_signature(&self, name: &str) -> Result<Self, &'static str> {
        let mut table = Self { fields: self.fields, ..Self::default() };
        for kept in self.names.iter().filter(|kept| kept.role != Role::Signature) {
            table.add(&kept.http, kept.role)?;
        }
        table.add(name, Role::Signature).map(|()| table)
    }

    /// The index and role of a request's header, if the scheme reads it.
    #[inline]
    pub(crate) fn find(&self, name: &[u8]) -> Option<(usize, Role)> {
        if name.len() >= 128 || self.lengths >> name.len() & 1 == 0 {
            return None;
        }
        self.search(name)
    }

    fn search(&self, name: &[u8]) -> Option<(usize, Role)> {
        let mut names = self.names.iter().enumerate();
        names.find(|(_, known)| known.is(name)).map(|(index, known)| (index, known.role))
    }

    pub(crate) fn name(&self, index: usize) -> Option<&Arc<str>> {
        Some(&self.names.get(index)?.http)
    }

    pub(crate) fn preferred(&self, role: Role) -> Option<&Arc<str>> {
        self.names_of(role).next()
    }

    pub(crate) fn names_of(&self, role: Role) -> impl Iterator<Item = &Arc<str>> {
        self.names.iter().filter(move |known| known.role == role).map(|known| &known.http)
    }

    pub(super) fn field_names(&self, except: Option<usize>) -> impl Iterator<Item = &str> {
        self.names
            .iter()
            .filter(move |known| matches!(known.role, Role::Field(field) if Some(field) != except))
            .map(|known| &*known.http)
    }

    pub(super) fn spellings(&self) -> impl Iterator<Item = &str> {
        self.names.iter().flat_map(|known| [&*known.http, &known.cgi])
    }
}
