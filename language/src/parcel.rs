//! Several byte strings as one. Each follows its length, which is four bytes with the low one first.

pub fn pack<T: AsRef<[u8]>>(fields: impl IntoIterator<Item = T>) -> Vec<u8> {
    let mut parcel = Vec::new();
    for field in fields {
        parcel.extend((field.as_ref().len() as u32).to_le_bytes());
        parcel.extend(field.as_ref());
    }
    parcel
}

/// The fields, as far as they are whole.
pub fn fields(mut parcel: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (&length, rest) = parcel.split_first_chunk()?;
        let field;
        (field, parcel) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
        Some(field)
    })
}

/// The first fields. One that is missing is empty.
pub fn unpack<const COUNT: usize>(parcel: &[u8]) -> [&[u8]; COUNT] {
    let mut fields = fields(parcel);
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}
