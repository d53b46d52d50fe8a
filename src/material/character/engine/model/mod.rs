//! A character as a game-ready GLB: a skinned mesh with baked textures, a face that changes, and every clip.

mod bake;
mod bones;
mod face;
mod look;
mod piece;
mod surface;
#[cfg(test)]
mod tests;
mod unwrap;
mod weights;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};
use gltf::json::{
    Index, Material, Node, animation::Property, material::AlphaMode, mesh::Primitive,
    validation::Checked::Valid,
};
use serde_json::{json, value::to_raw_value};

use self::{
    bones::Bones,
    face::{Face, FaceMesh, MOST_EXPRESSIONS},
    piece::{Piece, Shell},
    weights::Weigher,
};
use super::NOTHING_TO_EXPORT;
use crate::{
    geometry::write::{
        Mesh,
        animation::Track,
        glb::{Glb, dielectric, named_node},
    },
    job::Progress,
    material::character::Figure,
    picture::write::{self, Format},
    preset::{Character, Clip},
    scene::Scene,
};

pub fn glb(scene: &Scene, character: &Character, progress: &Progress) -> Result<Vec<u8>> {
    let budget = scene.preset.engine.triangles as usize;
    let face = Face::new(scene, character);
    if character.expressions.len() > MOST_EXPRESSIONS {
        progress.notice(format!(
            "a glTF gets {MOST_EXPRESSIONS} of the expressions, first those that clips use"
        ));
    }
    let for_shells = budget
        .saturating_sub(face.triangle_count(budget))
        .max(budget / 2);
    let shells = shells(character, for_shells, &progress.span(0.0, 0.4))?;
    ensure!(!shells.is_empty(), NOTHING_TO_EXPORT);
    let body = shells.first().filter(|(piece, _)| piece.is_body());
    let face_mesh = body.and_then(|(piece, shell)| {
        Some((
            &piece.figure,
            face.mesh(&piece.figure, &shell.welded, budget)?,
        ))
    });
    let meshes = shells
        .iter()
        .map(|(_, shell)| &shell.mesh)
        .chain(face_mesh.iter().map(|(_, face)| &face.shown));
    let count: usize = meshes.map(|mesh| mesh.triangles.len()).sum();
    if count > budget {
        progress.notice(format!(
            "its pieces and expressions need {count} triangles, and not {budget}"
        ));
    }

    let mut builder = Builder::new(character, &shells);
    for (index, (piece, shell)) in shells.iter().enumerate() {
        progress.report(0.4 + 0.4 * index as f32 / shells.len() as f32)?;
        let material = look::add_material(&mut builder.glb, character, piece, shell)?;
        match piece.joint {
            None => builder.add_skinned(piece, shell, material),
            Some(joint) => builder.add_prop(piece, shell, material, joint),
        }
    }
    let face_node = face_mesh
        .map(|(figure, mesh)| builder.add_face(figure, &face, mesh))
        .transpose()?;

    let Builder {
        mut glb,
        bones,
        top_nodes,
        ..
    } = builder;
    let frame_share = bones.frame_share(&character.clips, progress);
    for (index, clip) in character.clips.iter().enumerate() {
        let part = progress.span(0.8, 1.0).part(index, character.clips.len());
        let mut tracks = bones.tracks(clip, frame_share, &part)?;
        let changing = face_node.filter(|_| !face.expressions.is_empty());
        tracks.extend(changing.map(|node| expression_track(&face, clip, node)));
        glb.animation(&clip.name, json!({ "looped": clip.looped }), tracks)?;
    }
    glb.finish_scene(top_nodes)
}

/// The last piece is made first, and each hands what it does not use of the budget on toward the body.
fn shells(
    character: &Character,
    mut budget: usize,
    progress: &Progress,
) -> Result<Vec<(Piece, Shell)>> {
    let mut pieces = piece::pieces(character, &Figure::at_rest(character));
    let (mut shells, count) = (Vec::new(), pieces.len());
    while let Some(piece) = pieces.pop() {
        let share = piece.claim() / (piece.claim() + pieces.iter().map(Piece::claim).sum::<f32>());
        let part = progress.part(count - 1 - pieces.len(), count);
        if let Some(shell) = piece.shell((budget as f32 * share) as usize, &part)? {
            budget = budget.saturating_sub(shell.mesh.triangles.len());
            shells.insert(0, (piece, shell));
        }
    }
    Ok(shells)
}

struct Builder {
    glb: Glb,
    bones: Bones,
    weigher: Weigher,
    /// The character's own transform, with its feet at y = 0.
    stance: Affine3A,
    top_nodes: Vec<Index<Node>>,
    skin: Index<gltf::json::Skin>,
    /// The mesh of the last prop, which holds what is inside it.
    last_prop: Option<Index<Node>>,
}

impl Builder {
    fn new(character: &Character, shells: &[(Piece, Shell)]) -> Self {
        let placed = character.body.matrix();
        let points = shells.iter().flat_map(|(_, shell)| &shell.mesh.positions);
        let lowest = points
            .map(|point| placed.transform_point3(*point).y)
            .fold(f32::MAX, f32::min);
        let stance = Affine3A::from_translation(Vec3::NEG_Y * lowest) * placed;
        let mut glb = Glb::default();
        let bones = Bones::new(character, &mut glb);
        let (top, skin) = bones.bind(&mut glb, stance);
        Self {
            glb,
            weigher: Weigher::new(character, &bones),
            bones,
            stance,
            top_nodes: vec![top],
            skin,
            last_prop: None,
        }
    }

    fn stood(&self, points: &[Vec3]) -> Vec<Vec3> {
        points
            .iter()
            .map(|point| self.stance.transform_point3(*point))
            .collect()
    }

    /// The mesh's own positions give its weights, and `positions` are stored.
    fn skinned(
        &mut self,
        figure: &Figure,
        mesh: Mesh,
        positions: &[Vec3],
        material: Index<Material>,
    ) -> Primitive {
        let weights = mesh
            .positions
            .iter()
            .map(|point| self.weigher.weights_at(figure, *point));
        let (joints, weights): (Vec<_>, Vec<_>) = weights.unzip();
        let for_normals = self.stance.matrix3.inverse().transpose();
        let normals = mesh
            .normals
            .iter()
            .map(|normal| (for_normals * *normal).normalize_or(Vec3::Y))
            .collect();
        let mut primitive = self.glb.primitive(&Mesh {
            positions: self.stood(positions),
            normals,
            ..mesh
        });
        self.glb.bind(&mut primitive, &joints, &weights);
        primitive.material = Some(material);
        primitive
    }

    fn add_skinned_node(&mut self, name: &str, mesh: Index<gltf::json::Mesh>) -> Index<Node> {
        let node = self.glb.root.push(Node {
            mesh: Some(mesh),
            skin: Some(self.skin),
            ..named_node(name)
        });
        self.top_nodes.push(node);
        node
    }

    fn add_skinned(&mut self, piece: &Piece, shell: &Shell, material: Index<Material>) {
        let mut primitive = self.skinned(
            &piece.figure,
            shell.mesh.clone(),
            &shell.mesh.positions,
            material,
        );
        let stood = |tangent: &glam::Vec4| {
            self.stance
                .transform_vector3(tangent.truncate())
                .normalize_or(Vec3::X)
                .extend(tangent.w)
        };
        let tangents: Vec<_> = shell.tangents.iter().map(stood).collect();
        self.glb.add_tangents(&mut primitive, &tangents);
        let mesh = self.glb.mesh(Some(piece.name.clone()), vec![primitive]);
        self.add_skinned_node(&piece.name, mesh);
    }

    /// Its origin is its joint's pivot, so that another mesh can take its place.
    fn add_prop(&mut self, piece: &Piece, shell: &Shell, material: Index<Material>, joint: usize) {
        let (bone, pivot) = self.bones.socket(joint);
        let mut primitive = self.glb.primitive(
            &shell
                .mesh
                .clone()
                .transformed(Affine3A::from_translation(-pivot)),
        );
        self.glb.add_tangents(&mut primitive, &shell.tangents);
        primitive.material = Some(material);
        let mesh = Some(self.glb.mesh(Some(piece.name.clone()), vec![primitive]));
        let node = self.glb.root.push(Node {
            mesh,
            ..named_node(&piece.name)
        });
        let holder = self
            .last_prop
            .replace(node)
            .filter(|_| piece.is_inside)
            .unwrap_or(bone);
        self.glb.root.nodes[holder.value()]
            .children
            .get_or_insert_default()
            .push(node);
    }

    fn add_face(&mut self, figure: &Figure, face: &Face, mesh: FaceMesh) -> Result<Index<Node>> {
        let texture = self
            .glb
            .texture(&write::to_bytes(&face.picture(), Format::Png, true)?);
        let material = Material {
            alpha_mode: Valid(AlphaMode::Blend),
            ..dielectric("Face", look::ROUGHNESS, Some(texture))
        };
        let material = self.glb.add_material(material)?;
        let mut primitive = self.skinned(figure, mesh.shown, &mesh.at_rest, material);
        let at_rest = self.stood(&mesh.at_rest);
        for positions in &mesh.in_expressions {
            let shifts: Vec<_> = self
                .stood(positions)
                .iter()
                .zip(&at_rest)
                .map(|(to, from)| to - from)
                .collect();
            self.glb.add_morph_target(&mut primitive, &shifts);
        }
        let mesh = self.glb.mesh(Some("Face".into()), vec![primitive]);
        let names: Vec<_> = face.expressions.iter().map(|(name, _)| name).collect();
        self.glb.root.meshes[mesh.value()].extras =
            Some(to_raw_value(&json!({ "targetNames": names }))?);
        Ok(self.add_skinned_node("Face", mesh))
    }
}

fn expression_track(face: &Face, clip: &Clip, node: Index<Node>) -> Track {
    let within = clip
        .keys
        .iter()
        .map(|key| key.time_s)
        .filter(|time_s| *time_s <= clip.length_s);
    let mut times_s: Vec<_> = within.chain([0.0, clip.length_s]).collect();
    times_s.sort_by(f32::total_cmp);
    times_s.dedup();
    let weights = |time_s: &f32| {
        let shown = clip.pose_at(*time_s).expression;
        let target = face.expressions.iter().position(|(name, _)| *name == shown);
        (0..face.expressions.len()).map(move |index| f32::from(target == Some(index)))
    };
    Track {
        node,
        property: Property::MorphTargetWeights,
        values: times_s.iter().flat_map(weights).collect(),
        times_s,
    }
}
