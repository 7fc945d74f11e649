//! Bytes, however they were saved, as UTF-8 with LF line ends.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How much of a file's start is enough to tell what it is.
const SAMPLE: usize = 4096;

/// Tries a byte-order mark, UTF-16 without one, UTF-8, and last Latin-1.
pub fn decode(bytes: Vec<u8>) -> String {
    let marked = Encoding::for_bom(&bytes).or_else(|| Some((unmarked_utf16(&bytes)?, 0)));
    let text = match marked {
        Some((encoding, mark)) => encoding.decode_without_bom_handling(&bytes[mark..]).0.into(),
        None => String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into()
        }),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Source code is mostly ASCII, so in UTF-16 every other byte is zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(256)];
    let zeros = |from: usize| sample.iter().skip(from).step_by(2).filter(|&&b| b == 0).count();
    match (zeros(0), zeros(1)) {
        (0, odd) if odd * 4 > sample.len() => Some(UTF_16LE),
        (even, 0) if even * 4 > sample.len() => Some(UTF_16BE),
        _ => None,
    }
}

/// A few control characters may sit in string literals; a tenth of random bytes are such.
pub fn is_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE)];
    let controls = sample.iter().filter(|&&b| b < 0x20 && !b.is_ascii_whitespace()).count();
    controls > 4 && controls * 50 > sample.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "a = 'café'\nb = 2\n";
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved: [Vec<u8>; 7] = [
            format!("\u{feff}{clean}").into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            clean.chars().map(|c| c as u8).collect(),
            little(&format!("\u{feff}{clean}")),
            little(clean),
            big(clean),
        ];
        for bytes in saved {
            assert_eq!(decode(bytes), clean);
        }
    }

    #[test]
    fn a_nul_in_a_string_is_not_binary() {
        assert!(!is_binary("const separator = '\0';"));
        assert!(is_binary(&decode((0..=255).collect())));
    }
}
