//! The digest in a container's header, without which Direct3D refuses the shader.
//!
//! It is MD5 with different padding. MD5 ends its last block with the length in bits. Here the
//! length is the first word of that block, and the last word is the length shifted right by two,
//! with its lowest bit set.

const BLOCK: usize = 64;
const MD5_START: [u32; 4] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];

/// The digest of `bytes`: all that follows the digest itself in a container.
pub(super) fn digest(bytes: &[u8]) -> [u8; 16] {
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    let mut state = MD5_START;
    md5::block_api::compress(&mut state, blocks);

    let bits = (bytes.len() as u32).wrapping_mul(8);
    let mut last = [0; BLOCK];
    let copy_rest_and_end_marker = |into: &mut [u8]| {
        into[..rest.len()].copy_from_slice(rest);
        into[rest.len()] = 0x80;
    };
    // The last block has room for the rest only if both length words fit beside it.
    if rest.len() < BLOCK - 8 {
        copy_rest_and_end_marker(&mut last[4..]);
    } else {
        let mut own_block = [0; BLOCK];
        copy_rest_and_end_marker(&mut own_block);
        md5::block_api::compress(&mut state, &[own_block]);
    }
    last[..4].copy_from_slice(&bits.to_le_bytes());
    last[BLOCK - 4..].copy_from_slice(&(bits >> 2 | 1).to_le_bytes());
    md5::block_api::compress(&mut state, &[last]);

    std::array::from_fn(|i| state[i / 4].to_le_bytes()[i % 4])
}

#[cfg(test)]
mod tests {
    /// Containers without parts, with the digests that vkd3d accepts for them.
    #[test]
    fn both_paddings_give_the_known_digests() {
        for (length, expected) in [
            (52, 0x7020B3F2A6C90DA887031A08C469D5A0),
            (56, 0xE8FD79947CEFA29FDCE42E303B57DB52),
            (128, 0x5D14DD50233A95C8ADAD89B343A05CA3),
        ] {
            let mut bytes = vec![0; length];
            bytes[0] = 1;
            bytes[4] = length as u8 + 20;
            assert_eq!(u128::from_be_bytes(super::digest(&bytes)), expected);
        }
    }
}
