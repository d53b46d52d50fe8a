//! glTF and GLB.

use std::fs;

use anyhow::Result;
use glam::{Mat4, Vec3, vec3};
use meshoptimizer_rs::{Workspace, codec};
use serde_json::{Value, json};

use super::{CORNERS, FACES, assert_octahedron, assert_vertices, read};
use crate::{
    geometry::{Stone, companion_files},
    preset::Import,
    testing::{assert_fails, damaged},
};

const BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const FLOAT: u32 = 5126;

/// A document and its one buffer.
struct File {
    json: Value,
    buffer: Vec<u8>,
}

impl File {
    /// One node that shows the octahedron. Accessor 0 is its positions, and 1 its indices.
    fn new() -> Self {
        let mut file = Self {
            json: json!({
                "asset": {"version": "2.0"},
                "scenes": [{"nodes": [0]}],
                "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
                "buffers": [{}],
                "bufferViews": [],
                "accessors": [],
            }),
            buffer: Vec::new(),
        };
        file.accessor(FLOAT, "VEC3", &CORNERS);
        file.accessor(BYTE, "SCALAR", FACES.as_flattened());
        file
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    fn append(&mut self, bytes: &[u8]) -> Value {
        let place =
            json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        place
    }

    fn view<T: bytemuck::Pod>(&mut self, items: &[T]) -> usize {
        let mut view = self.append(bytemuck::cast_slice(items));
        view["byteStride"] = size_of::<T>().into();
        self.push("bufferViews", view)
    }

    fn accessor<T: bytemuck::Pod>(&mut self, kind: u32, shape: &str, items: &[T]) -> usize {
        let view = self.view(items);
        let accessor =
            json!({"bufferView": view, "componentType": kind, "type": shape, "count": items.len()});
        self.push("accessors", accessor)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn glb(&self) -> Vec<u8> {
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let chunk = |kind: &[u8], data: &[u8]| [&length(data.len()), kind, data].concat();
        let text = self.json.to_string() + "\0\0";
        let chunks = [
            chunk(b"JSON", text.as_bytes()),
            chunk(b"BIN\0", &self.buffer),
            chunk(b"MORE", b"data"),
        ]
        .concat();
        [b"glTF\x02\0\0\0", &length(12 + chunks.len())[..], &chunks].concat()
    }

    fn stone(&self) -> Result<Stone> {
        read("a.glb", self.glb())
    }
}

fn edited(edit: impl FnOnce(&mut File)) -> Result<Stone> {
    let mut file = File::new();
    edit(&mut file);
    file.stone()
}

fn corners(transform: impl Fn(Vec3) -> Vec3) -> [Vec3; 6] {
    CORNERS.map(|corner| transform(corner.into()))
}

#[test]
fn what_does_not_shape_the_stone_never_matters() {
    assert_octahedron(edited(|file| {
        file.json["extensionsRequired"] = json!(["KHR_texture_basisu", "ACME_sparkle"]);
        file.json["materials"] = json!(7);
        file.json["images"] = json!([{"uri": "gone.png"}]);
        file.json["nodes"][0] = json!({"mesh": 0.0, "name": 5, "extras": 5, "camera": 9});
        file.push("buffers", json!({"uri": "gone.bin"}));
        file.push("accessors", json!({"bufferView": 99, "componentType": 1}));
        file.push(
            "meshes",
            json!({"primitives": [{"attributes": {"POSITION": 99}}]}),
        );
        file.primitive()["material"] = json!(-1);
        file.primitive()["attributes"] =
            json!({"POSITION": 0, "NORMAL": 2, "TEXCOORD_0": -1, "_ID": null});
        let primitives = file.json["meshes"][0]["primitives"].as_array_mut().unwrap();
        primitives.extend((0..4).map(|mode| json!({"attributes": {"POSITION": 0}, "mode": mode})));
    }));
}

#[test]
fn strips_fans_and_unindexed_triangles_give_the_same_stone() {
    assert_octahedron(edited(|file| {
        let fans = file.accessor::<u8>(BYTE, "SCALAR", &[4, 0, 1, 2, 3, 0, 255, 5, 0, 1, 2, 3, 0]);
        *file.primitive() = json!({"attributes": {"POSITION": 0}, "indices": fans, "mode": 6});
    }));
    assert_octahedron(edited(|file| {
        let strip = file.accessor::<u8>(
            BYTE,
            "SCALAR",
            &[4, 0, 1, 5, 2, 3, 4, 0, 0, 0, 3, 5, 5, 4, 4, 1, 2],
        );
        *file.primitive() = json!({"attributes": {"POSITION": 0}, "indices": strip, "mode": 5});
    }));
    assert_octahedron(edited(|file| {
        let unshared = FACES.map(|face| face.map(|index| CORNERS[usize::from(index)]));
        let positions = file.accessor(FLOAT, "VEC3", unshared.as_flattened());
        *file.primitive() = json!({"attributes": {"POSITION": positions}});
    }));
}

#[test]
fn quantised_and_interleaved_positions_are_read() {
    for (is_normalized, scale) in [(false, 0.001), (true, 32.767)] {
        assert_octahedron(edited(|file| {
            let padded =
                CORNERS.map(|[x, y, z]| [9.0, x, y, z].map(|number| (number * 1000.0) as i16));
            let positions = file.accessor(SHORT, "VEC3", &padded);
            file.json["accessors"][positions]["byteOffset"] = json!(2);
            file.json["accessors"][positions]["normalized"] = json!(is_normalized);
            file.primitive()["attributes"]["POSITION"] = json!(positions);
            file.json["nodes"][0]["scale"] = json!([scale, scale, scale]);
        }));
    }
}

#[test]
fn sparse_values_and_default_morph_weights_move_vertices() {
    let mut file = File::new();
    let sparse = json!({
        "count": 2,
        "indices": {"bufferView": file.view(&[4u8, 5]), "componentType": BYTE},
        "values": {"bufferView": file.view(&[Vec3::Y * 2.0, Vec3::Y * -6.0])},
    });
    let with_tips = |top: f32, bottom: f32| {
        let girdle = CORNERS[..4].iter().copied().map(Vec3::from);
        girdle.chain([Vec3::Y * top, Vec3::Y * bottom])
    };
    let target = file.push(
        "accessors",
        json!({"componentType": FLOAT, "type": "VEC3", "count": 6, "sparse": sparse}),
    );
    file.primitive()["targets"] = json!([{"POSITION": target}]);
    assert_octahedron(file.stone());
    file.json["meshes"][0]["weights"] = json!([0.5]);
    assert_vertices(&file.stone().unwrap(), with_tips(2.0, -7.0));
    file.json["nodes"][0]["weights"] = json!([0.0]);
    file.json["accessors"][0]["sparse"] = sparse;
    assert_vertices(&file.stone().unwrap(), with_tips(2.0, -6.0));
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let stone = edited(|file| {
        let joints = file.accessor(BYTE, "VEC4", &[[0u8, 1, 9, 9]; 6]);
        let weights = file.accessor(FLOAT, "VEC4", &[[0.5f32, 0.5, 0.0, 0.0]; 6]);
        let binds = file.accessor(
            FLOAT,
            "MAT4",
            &[Mat4::IDENTITY, Mat4::from_translation(Vec3::X * 2.0)],
        );
        file.primitive()["attributes"] =
            json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
        file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
        file.json["nodes"] = json!([
            {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
            {"children": [2], "translation": [0, 1, 0]},
            {"scale": [3, 1, 1]},
        ]);
    });
    assert_vertices(
        &stone.unwrap(),
        corners(|v| vec3(2.0 * v.x + 3.0, v.y + 1.0, v.z)),
    );
}

#[test]
fn the_default_scene_is_shown_with_its_nested_and_mirrored_nodes() {
    let stone = edited(|file| {
        file.json["scene"] = json!(1);
        file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1, 3]}]);
        file.json["nodes"] = json!([
            {"mesh": 0},
            {"children": [2], "matrix": Mat4::from_scale(vec3(-1.0, 1.0, 1.0)).to_cols_array()},
            {"mesh": 0, "translation": [5, 0, 0], "rotation": [0.707, 0, 0, 0.707]},
            {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}},
        ]);
    });
    assert_vertices(&stone.unwrap(), corners(|v| vec3(-v.x - 5.0, -v.z, v.y)));
    assert_octahedron(edited(|file| {
        file.json["scenes"] = json!([]);
        file.json["nodes"] = json!([]);
    }));
}

#[test]
fn each_instance_is_placed_within_its_node() {
    let stone = edited(|file| {
        let attributes = json!({
            "TRANSLATION": file.accessor(FLOAT, "VEC3", &[Vec3::ZERO, Vec3::X * 9.0]),
            "ROTATION": file.accessor(SHORT, "VEC4", &[[0, 0, 0, i16::MAX], [0, i16::MAX, 0, 0]]),
            "SCALE": file.accessor(FLOAT, "VEC3", &[Vec3::ONE, vec3(1.0, 3.0, 1.0)]),
        });
        file.json["nodes"][0] = json!({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    });
    let second = corners(|v| vec3(9.0 - v.x, 3.0 * v.y, -v.z) * 2.0);
    assert_vertices(&stone.unwrap(), [corners(|v| v * 2.0), second].concat());
}

/// In Draco's plainest encoding, which lists faces and values as they are.
fn with_draco() -> File {
    let header = b"DRACO\x02\x02\x01\x00\x00\x00";
    let counts = [FACES.len() as u8, CORNERS.len() as u8, 1];
    // One decoder of one attribute: a position of three floats, with the id 7, uncompressed.
    let attributes = [1, 1, 0, 9, 3, 0, 7, 0];
    let stream = [
        header,
        &counts[..],
        FACES.as_flattened(),
        &attributes,
        bytemuck::cast_slice(&CORNERS),
    ]
    .concat();
    let mut file = File::new();
    let draco = json!({"bufferView": file.view(&stream), "attributes": {"POSITION": 7}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": draco});
    for accessor in 0..2 {
        file.json["accessors"][accessor]["bufferView"] = Value::Null;
    }
    file
}

fn with_meshopt(extension: &str, version: u8, index_mode: &str) -> File {
    let workspace = &mut Workspace::default();
    let filtered = codec::encode_filter_exp(
        6,
        12,
        15,
        CORNERS.as_flattened(),
        codec::ExpMode::Separate,
        workspace,
    )
    .unwrap();
    let encoding = codec::VertexEncoding::new(version, 2).unwrap();
    let vertices = codec::encode_vertex_buffer(&filtered, 6, 12, encoding, workspace);
    let indices: Vec<_> = FACES
        .as_flattened()
        .iter()
        .map(|index| u32::from(*index))
        .collect();
    let encode = if index_mode == "TRIANGLES" {
        codec::encode_index_buffer
    } else {
        codec::encode_index_sequence
    };
    let indices = encode(&indices, codec::IndexEncoding::DEFAULT, workspace);

    let mut file = File::new();
    let fallback = file.push("buffers", json!({}));
    file.json["accessors"][1]["componentType"] = json!(5123);
    let streams = [
        (vertices, 6, 12, "ATTRIBUTES", "EXPONENTIAL"),
        (indices, 24, 2, index_mode, "NONE"),
    ];
    for (view, (stream, count, stride, mode, filter)) in streams.into_iter().enumerate() {
        let mut meshopt = file.append(&stream.unwrap());
        meshopt["count"] = json!(count);
        meshopt["byteStride"] = json!(stride);
        meshopt["mode"] = json!(mode);
        meshopt["filter"] = json!(filter);
        file.json["bufferViews"][view] =
            json!({"buffer": fallback, "extensions": {extension: meshopt}});
    }
    file
}

#[test]
fn compressed_meshes_are_unpacked() {
    assert_octahedron(with_draco().stone());
    assert_octahedron(with_meshopt("EXT_meshopt_compression", 0, "TRIANGLES").stone());
    assert_octahedron(with_meshopt("KHR_meshopt_compression", 1, "INDICES").stone());
}

#[test]
fn buffers_are_found_beside_the_file_or_inside_it() {
    use base64::{Engine, prelude::BASE64_STANDARD};
    let mut file = File::new();
    file.buffer.push(0);
    let encoded = BASE64_STANDARD.encode(&file.buffer);
    file.json["buffers"][0]["uri"] =
        json!(format!("data:application/gltf-buffer;base64,{encoded}"));
    assert_octahedron(read("a.gltf", format!("\u{feff}{}", file.json)));

    let folder = tempfile::tempdir().unwrap();
    let path = crate::files::folder_of(&folder.path().join("a")).join("a.gltf");
    let buffer = path.with_file_name("my gem.bin");
    file.json["buffers"][0]["uri"] = json!("my%20gem.bin");
    fs::write(&path, file.json.to_string()).unwrap();
    let stone = || Stone::read(&path, &Import::default(), &mut |_| ());
    assert_fails(stone(), &["my gem.bin", "missing"]);
    fs::write(&buffer, &file.buffer).unwrap();
    assert_octahedron(stone());
    assert_eq!(companion_files(&path), [buffer]);
}

/// The buffer is missing, so the refusal can come only from the counts.
#[test]
fn a_scene_past_the_limit_is_refused_before_its_data_is_opened() {
    let assert_refused = |edit: &dyn Fn(&mut File)| {
        let mut file = File::new();
        file.json["buffers"][0]["uri"] = json!("gone.bin");
        edit(&mut file);
        assert_fails(file.stone(), &["limit of 1,000,000 triangles"]);
    };
    assert_refused(&|file| file.json["accessors"][1]["count"] = json!(1e30));
    assert_refused(&|file| {
        file.json["accessors"][1]["count"] = json!(30_000);
        file.json["nodes"] = vec![json!({"mesh": 0}); 101].into();
        file.json["scenes"][0]["nodes"] = (0..101).collect();
    });
    assert_refused(&|file| {
        let copies = file.push("accessors", json!({"count": u64::MAX}));
        file.json["nodes"][0]["extensions"] =
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": copies}}});
    });
    let mut file = with_meshopt("EXT_meshopt_compression", 0, "TRIANGLES");
    file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = json!(1e12);
    assert_fails(file.stone(), &["limit"]);
}

#[test]
fn a_deep_tree_of_nodes_is_read_and_a_cycle_is_refused() {
    const DEPTH: usize = 20_000;
    let mut file = File::new();
    let chain = (1..=DEPTH).map(|child| json!({"children": [child]}));
    file.json["nodes"] = chain.chain([json!({"mesh": 0})]).collect();
    assert_octahedron(file.stone());
    file.json["nodes"][DEPTH]["children"] = json!([0]);
    assert_fails(file.stone(), &["node 0", "ancestor"]);
}

#[test]
fn refusals_name_the_cause() {
    let version_1 = r#"{"asset": {"version": "1.0"}, "nodes": {"gem": {}}}"#;
    assert_fails(read("a.gltf", version_1), &["glTF 1.0", "glTF 2.0"]);
    assert_fails(read("a.glb", b"glTF\x01\0\0\0"), &["glTF 1", "glTF 2.0"]);
    assert_fails(read("a.gltf", "{\n\"nodes\": ["), &["line 2", "cut short"]);
    assert_fails(
        edited(|file| file.primitive()["indices"] = json!(99)),
        &["accessor 99"],
    );
    assert_fails(
        edited(|file| file.primitive()["mode"] = json!(1)),
        &["no faces"],
    );
    assert_fails(
        edited(|file| file.json["accessors"][0]["count"] = json!(5)),
        &["vertex 5"],
    );
    assert_fails(
        edited(|file| file.json["accessors"][0]["count"] = json!(7)),
        &["outside its buffer"],
    );
    let unknown = edited(|file| {
        file.json["extensionsRequired"] = json!(["KHR_materials_ior", "ACME_squeeze"]);
        file.json["accessors"][0]["bufferView"] = Value::Null;
    });
    assert_fails(unknown, &["ACME_squeeze", "without it"]);
}

#[test]
fn a_damaged_file_never_meets_a_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    for file in [
        File::new(),
        with_draco(),
        with_meshopt("KHR_meshopt_compression", 1, "TRIANGLES"),
    ] {
        let bytes = file.glb();
        let errors: Vec<_> = (0..200)
            .filter_map(|_| read("a.glb", damaged(&bytes, &mut random)).err())
            .collect();
        assert!(errors.len() > 100);
        for error in errors {
            assert!(!format!("{error:#}").contains("cannot read this file"));
        }
    }
}
