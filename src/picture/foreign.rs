//! Formats that are recognised only so that they can be refused by name.

/// Not those of cameras' raw files, which nobody uses as faces.
pub const EXTENSIONS: &[&str] = &[
    "avif", "heic", "heif", "jxl", "jp2", "jxr", "psd", "psb", "xcf", "vtf", "pvr", "astc",
    "basis", "qoi", "pfm", "ppm", "pcx",
];

/// The name, and the bytes at an offset that mark the format.
const SIGNATURES: &[(&str, usize, &[u8])] = &[
    ("AVIF", 4, b"ftypavi"),
    ("HEIC", 4, b"ftyphe"),
    ("HEIF (HEIC or AVIF)", 4, b"ftypmif"),
    ("HEIF (HEIC or AVIF)", 4, b"ftypmsf"),
    ("JPEG XL (JXL)", 0, b"\xff\x0a"),
    ("JPEG XL (JXL)", 4, b"JXL "),
    ("JPEG 2000", 4, b"jP  "),
    ("JPEG 2000", 0, b"\xff\x4f\xff\x51"),
    ("JPEG XR", 0, b"II\xbc"),
    ("Photoshop (PSD)", 0, b"8BPS"),
    ("GIMP (XCF)", 0, b"gimp xcf"),
    ("Valve texture (VTF)", 0, b"VTF\0"),
    ("PowerVR (PVR)", 0, b"PVR\x03"),
    ("bare ASTC", 0, b"\x13\xab\xa1\x5c"),
    ("Basis Universal", 0, b"sB\x13\0"),
    ("Babylon.js environment (ENV)", 0, b"\x86\x16\x87\x96"),
    ("QOI", 0, b"qoif"),
    ("Portable FloatMap (PFM)", 0, b"PF\n"),
    ("Portable FloatMap (PFM)", 0, b"Pf\n"),
    ("Netpbm (PPM)", 0, b"P6\n"),
    ("Netpbm (PGM)", 0, b"P5\n"),
    ("DPX", 0, b"SDPX"),
    ("PDF", 0, b"%PDF"),
];

/// The name of the format of a file that starts with these bytes.
pub fn name(start: &[u8], extension: &str) -> Option<&'static str> {
    let marked = SIGNATURES.iter().find(|(_, offset, mark)| {
        start
            .get(*offset..)
            .is_some_and(|rest| rest.starts_with(mark))
    });
    marked.map(|(name, ..)| *name).or(match extension {
        // Most of these start as a TIFF does, whose first image is only a thumbnail.
        "dng" | "cr2" | "cr3" | "nef" | "arw" | "orf" | "raf" | "rw2" => Some("camera raw"),
        "svg" => Some("SVG"),
        "kra" => Some("Krita"),
        "pcx" => Some("PCX"),
        _ => None,
    })
}
