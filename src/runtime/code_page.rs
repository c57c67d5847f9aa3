//! Text from another program, which is UTF-8 except from the older GUIs of Windows.

use std::borrow::Cow;

#[cfg(not(windows))]
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// What is not UTF-8 is read in the system's code page, so that a path keeps its accents.
#[cfg(windows)]
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};

    let (Err(_), Ok(length)) = (str::from_utf8(bytes), i32::try_from(bytes.len())) else {
        return String::from_utf8_lossy(bytes);
    };
    let mut wide = vec![0; bytes.len()];
    // SAFETY: both buffers hold `length` items.
    let written = unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), length, wide.as_mut_ptr(), length) };
    String::from_utf16_lossy(&wide[..written as usize]).into()
}
