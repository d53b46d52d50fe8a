//! Sets, sheets and containers as other programs save them, each made here.

use std::{fs, path::Path};

use anyhow::Result;
use glam::{Vec3, Vec4};
use tempfile::TempDir;

use super::{Cube, Map, ktx1_file, ktx2_file, read};
use crate::{
    job::Progress,
    picture::{self, Image, write::Format},
    preset::{ColorSpace, CubeFace, FaceEdit, FaceOrder, Layout, Slot},
    testing::{assert_fails, compass},
};

fn sky() -> Cube {
    Cube::from_fn(16, compass)
}

fn save(image: &Image, path: &Path) {
    let mut file = fs::File::create(path).unwrap();
    picture::write::linear(image, Format::Exr, false, &mut file).unwrap();
}

/// `names` are parted by commas, and are in face order.
fn set_of(cube: &Cube, names: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (face, name) in cube.0.iter().zip(names.split(',')) {
        save(face, &folder.path().join(format!("{name}.exr")));
    }
    folder
}

/// The map, and the notes about it.
fn load(path: &Path, layout: Option<Layout>) -> Result<(Map, String)> {
    let progress = Progress::default();
    let order = FaceOrder::of(layout);
    let (map, _) = read::read(
        path,
        layout,
        order,
        ColorSpace::Auto,
        &mut |_| (),
        &progress,
    )?;
    Ok((map, progress.take_notices().concat()))
}

fn load_bytes(name: &str, bytes: &[u8]) -> Result<(Map, String)> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    load(&folder.path().join(name), None)
}

#[test]
fn the_usual_names_need_no_seams() {
    // Plain faces give the seams nothing to go by.
    let plain = Cube(std::array::from_fn(|face| {
        Image::from_fn(4, 4, |_, _| Vec3::splat(face as f32 / 6.0).extend(1.0))
    }));
    for names in [
        "Up_2_Left+X,Up_3_Right-X,Up_4_Up+Y,Up_5_Down-Y,Up_0_Front+Z,Up_1_Back-Z",
        "T_PosX,T_NegX,T_PosY,T_NegY,T_PosZ,T_NegZ",
        "a_x_plus,a_x_minus,a_y_plus,a_y_minus,a_z_plus,a_z_minus",
        "1_right,2_left,3_top,4_bottom,5_front,6_back",
        "east,west,up,down,north,south",
        "pano_r,pano_l,pano_u,pano_d,pano_f,pano_b",
        "skyft,skybk,skyup,skydn,skyrt,skylf",
        "sky_rt,sky_lf,sky_up,sky_dn,sky_fr,sky_bk",
        "panorama_1,panorama_3,panorama_4,panorama_5,panorama_0,panorama_2",
        "sky2_c00,sky2_c01,sky2_c02,sky2_c03,sky2_c04,sky2_c05",
        "1,2,3,4,5,6",
    ] {
        let folder = set_of(&plain, names);
        let member = folder
            .path()
            .join(format!("{}.exr", names.rsplit(',').next().unwrap()));
        for path in [folder.path(), &member] {
            assert!(
                load(path, None).unwrap() == (Map::Cube(plain.clone()), String::new()),
                "{names}"
            );
        }
    }
}

#[test]
fn a_missing_face_is_not_taken_from_another_set() {
    let folder = set_of(&sky(), "a1_px,a1_nx,a1_py,a1_ny,a1_pz,a2_nz");
    save(&sky().0[0], &folder.path().join("a2_px.exr"));
    assert_fails(load(folder.path(), None), &["a1_nz.exr", "missing"]);
}

#[test]
fn seams_choose_the_reading_of_a_set_unless_a_layout_is_chosen() {
    let mut floored = sky();
    floored.0[3].pixels.fill(Vec4::W);
    for cube in [sky(), floored] {
        for names in [
            "left,right,up,down,front,back",
            "1,3,4,5,0,2",
            "2,3,4,5,0,1",
            "px,nx,ny,py,pz,nz",
        ] {
            let folder = set_of(&cube, names);
            let (map, notes) = load(folder.path(), None).unwrap();
            assert!(
                map == Map::Cube(cube.clone()) && notes.contains("seams"),
                "{names}: {notes}"
            );
            let (stated, notes) = load(folder.path(), Some(Layout::Faces)).unwrap();
            assert!(stated != map && notes.is_empty(), "{names}");
        }
    }
    let mut turned = sky();
    turned.0[2] = turned.0[2].oriented(false, 1);
    turned.0[3] = turned.0[3].oriented(false, 3);
    let folder = set_of(&turned, "ft,bk,up,dn,rt,lf");
    assert!(load(folder.path(), None).unwrap().0 == Map::Cube(sky()));
}

#[test]
fn seams_choose_the_reading_of_a_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheet.exr");
    let shuffled = Cube([1, 4, 0, 3, 2, 5].map(|face| sky().0[face].clone()));
    let mut rolled = Layout::Hcross.assemble(&sky());
    rolled.roll_right(16);
    for sheet in [
        Layout::VcrossUnturned.assemble(&sky()),
        Layout::Grid3x2.assemble(&shuffled),
        Layout::Hstrip.assemble(&shuffled),
        rolled,
    ] {
        save(&sheet, &path);
        let (map, notes) = load(&path, None).unwrap();
        assert!(
            map == Map::Cube(sky()),
            "{} × {}: {notes}",
            sheet.width,
            sheet.height
        );
    }
}

#[test]
fn only_a_chosen_layout_or_order_overrules_the_seams() {
    let mut slot = Slot::default();
    slot.set_face_edit(FaceEdit {
        turns: 1,
        ..FaceEdit::untouched(CubeFace::Py)
    });
    assert_eq!(slot.reading_order(), FaceOrder::BySeams);
    let with_layout = Slot {
        layout: Some(Layout::Hcross),
        ..slot.clone()
    };
    assert_eq!(with_layout.reading_order(), FaceOrder::AsStated);
    slot.face_order = FaceOrder::AsStated;
    assert_eq!(slot.reading_order(), FaceOrder::AsStated);
}

#[test]
fn a_small_floor_and_sides_of_half_height_fill_their_faces() {
    let mut cube = sky();
    for side in [0, 1, 4, 5] {
        cube.0[side] = cube.0[side].crop(0, 0, 16, 8);
    }
    cube.0[3] = cube.0[3].resized(4);
    let folder = set_of(&cube, "ft,bk,up,dn,rt,lf");
    let map = load(&folder.path().join("ft.exr"), None).unwrap().0;
    assert!(map == load(folder.path(), None).unwrap().0);
    let faces = map.images();
    assert!(faces[0].crop(0, 0, 16, 8) == cube.0[0]);
    assert_eq!(faces[0].at(3, 15), cube.0[0].at(3, 7));
    assert!(faces[3].at(8, 5).abs_diff_eq(sky().0[3].at(8, 5), 0.03));
}

#[test]
fn an_exr_marked_as_a_panorama_has_z_in_its_middle() {
    use exr::prelude::{SpecificChannels, Vec2, WritableImage};
    let mut image = exr::image::Image::from_channels(
        (16, 8),
        SpecificChannels::rgb(|Vec2(x, _)| (f32::from(x == 7 || x == 8), 0f32, 0f32)),
    );
    image.layer_data.attributes.environment_map =
        Some(exr::meta::attribute::EnvironmentMap::LatitudeLongitude);
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write().to_buffered(&mut bytes).unwrap();
    let map = load_bytes("a.exr", bytes.get_ref()).unwrap().0;
    assert_eq!(map.sample(Vec3::Z).x, 1.0);
}

/// A cube of six equal faces of 4 × 4.
fn ktx2_of(format: ktx2::Format, face: &[u8], declare: impl Fn(&mut ktx2::dfd::Basic)) -> Vec<u8> {
    let mut basic = ktx2::dfd::Basic::from_format(format).unwrap().0;
    declare(&mut basic);
    let descriptor = ktx2::dfd::Block::Basic(basic).to_vec();
    let described = descriptor.len() as u32 + 4;
    let length = 6 * face.len() as u32;
    let header = [format.value(), 1, 4, 4, 0, 0, 6, 1, 0];
    let index = [104, described, 0, 0, 0, 0, 0, 0];
    let level = [104 + described, 0, length, 0, length, 0];
    let words = [&header[..], &index, &level, &[described]].concat();
    let words: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    [ktx2_file::SIGNATURE, &words, &descriptor, &face.repeat(6)].concat()
}

#[test]
fn ktx2_holds_etc2_and_astc_and_declares_its_colours() {
    use ktx2::Format;
    let assert_color = |bytes: Vec<u8>, wanted: Vec3| {
        let found = load_bytes("a.ktx2", &bytes)
            .unwrap()
            .0
            .sample(Vec3::X)
            .truncate();
        assert!(found.abs_diff_eq(wanted, 0.01), "{found} for {wanted}");
    };
    // Base colours of 255, 136 and 0, to which the smallest step adds 2.
    let etc = [0xff, 0x88, 0, 0, 0, 0, 0, 0];
    assert_color(
        ktx2_of(Format::ETC2_R8G8B8_SRGB_BLOCK, &etc, |_| ()),
        Vec3::new(1.0, 0.254, 0.0),
    );
    // A block of one colour, whose last eight bytes are RGBA.
    let astc = *b"\xfc\xfd\xff\xff\xff\xff\xff\xff\0\0\x80\x80\xff\xff\xff\xff";
    assert_color(
        ktx2_of(Format::ASTC_8x6_UNORM_BLOCK, &astc, |_| ()),
        Vec3::new(0.0, 0.5, 1.0),
    );
    let p3_red = ktx2_of(Format::R8G8B8_SRGB, &[234, 51, 35].repeat(16), |basic| {
        basic.color_primaries = Some(ktx2::ColorPrimaries::DISPLAYP3);
    });
    assert_color(p3_red, Vec3::X);
    let unread = ktx2_of(Format::EAC_R11_UNORM_BLOCK, &etc, |_| ());
    assert_fails(load_bytes("a.ktx2", &unread), &["EAC", "save it"]);
}

#[test]
fn ktx1_has_padded_rows_an_orientation_and_either_byte_order() {
    let metadata = b"KTXorientation\0S=r,T=u\0\0";
    // Two rows of two RGB bytes: red, and then blue.
    let face = [255, 0, 0, 255, 0, 0, 9, 9, 0, 0, 255, 0, 0, 255, 9, 9];
    for bytes_of in [u32::to_le_bytes, u32::to_be_bytes] {
        let header = [
            0x0403_0201,
            0x1401,
            1,
            0x1907,
            0x8c41,
            0x1907,
            2,
            2,
            0,
            0,
            6,
            1,
            28,
            23,
        ]
        .map(bytes_of);
        let file = [
            ktx1_file::SIGNATURE,
            header.as_flattened(),
            metadata,
            &bytes_of(16),
            &face.repeat(6),
        ]
        .concat();
        let map = load_bytes("a.ktx", &file).unwrap().0;
        assert_eq!(map.images()[5].at(1, 0).truncate(), Vec3::Z);
        assert_eq!(map.images()[5].at(1, 1).truncate(), Vec3::X);
        assert_fails(load_bytes("a.ktx", &file[..file.len() - 5]), &["damaged"]);
    }
}

#[test]
fn unmarked_8_bit_dds_is_srgb_with_a_note() {
    use dds::header::{Dx10Header, DxgiFormat, Header};
    let mut bytes = Vec::new();
    let header = Header::from(Dx10Header::new_cube_map(1, 1, DxgiFormat::R8G8B8A8_UNORM));
    header.write(&mut bytes).unwrap();
    bytes.extend([128; 24]);
    let (map, notes) = load_bytes("a.dds", &bytes).unwrap();
    assert!((map.range().1 - 0.216).abs() < 0.001 && notes.contains("linear"));
}

/// A JPEG of a part of the compass sky, whose whole panorama is 256 by 128.
fn save_phone_panorama(path: &Path, [left, top, width, height]: [usize; 4]) {
    let whole = Map::Cube(sky())
        .to_panorama(64, 0.0, &Progress::default())
        .unwrap();
    let jpeg = picture::write::to_bytes(&whole.crop(left, top, width, height), Format::Jpeg, false)
        .unwrap();
    let packet = format!(
        "http://ns.adobe.com/xap/1.0/\0<a xmlns:GPano='http://ns.google.com/photos/1.0/panorama/' \
        GPano:FullPanoWidthPixels='2560' GPano:FullPanoHeightPixels='1280' \
        GPano:CroppedAreaLeftPixels='{left}0' GPano:CroppedAreaTopPixels='{top}0' \
        GPano:CroppedAreaImageWidthPixels='{width}0' GPano:CroppedAreaImageHeightPixels='{height}0'/>"
    );
    let length = (packet.len() as u16 + 2).to_be_bytes();
    fs::write(
        path,
        [
            &jpeg[..2],
            b"\xff\xe1",
            &length,
            packet.as_bytes(),
            &jpeg[2..],
        ]
        .concat(),
    )
    .unwrap();
}

#[test]
fn a_phones_partial_panorama_lies_where_its_metadata_says() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("phone.jpg");
    // These have the shapes of a strip of six faces, and of one face.
    for part in [[8, 40, 240, 40], [100, 30, 64, 64]] {
        save_phone_panorama(&path, part);
        let (map, notes) = load(&path, None).unwrap();
        assert!(notes.contains("filled in"), "{notes}");
        let ahead = super::panorama_direction(glam::vec2(0.55, 0.45));
        assert!(map.sample(ahead).abs_diff_eq(compass(ahead), 0.02));
        assert!(map.range().0 > 0.03, "what is missing is not black");
    }
}

#[test]
fn a_panorama_a_little_off_two_to_one_is_read_and_a_screenshot_is_not() {
    assert_eq!(Layout::resolve(None, 384, 204).unwrap(), Layout::Equirect);
    assert_eq!(Layout::resolve(None, 4000, 1900).unwrap(), Layout::Equirect);
    assert_fails(Layout::resolve(None, 1920, 1080), &["2:1"]);
}
