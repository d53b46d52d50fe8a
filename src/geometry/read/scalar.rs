//! The number types of binary mesh files.

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// The largest value of an integer type.
    pub fn largest(self) -> Option<f64> {
        Some(match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::I32 => i32::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 | Self::F64 => return None,
        })
    }

    /// The number that `bytes` start with.
    pub fn little_endian(self, bytes: &[u8]) -> f64 {
        self.of_bits(bytes[..self.size()].iter().rev())
    }

    pub fn big_endian(self, bytes: &[u8]) -> f64 {
        self.of_bits(bytes[..self.size()].iter())
    }

    fn of_bits<'a>(self, highest_first: impl Iterator<Item = &'a u8>) -> f64 {
        let bits = highest_first.fold(0, |bits, byte| bits << 8 | u64::from(*byte));
        match self {
            Self::I8 => (bits as i8).into(),
            Self::I16 => (bits as i16).into(),
            Self::I32 => (bits as i32).into(),
            Self::U8 | Self::U16 | Self::U32 => bits as f64,
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
        }
    }
}
