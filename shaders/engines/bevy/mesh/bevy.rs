{% extends "bevy/module.rs" %}

{% block subject %}
/// The look, the mesh and the place of each stone.
const STONES: [(usize, usize, Transform); {{ assembly.stones | length if assembly else 1 }}] = [
{% for stone in (assembly.stones if assembly else [{"gem": 0, "shape": 0, "place": stance}]) %}
    ({{ stone.gem }}, {{ stone.shape }}, {{ transform(stone.place) | indent }}),
{% endfor %}
];
const PASSES: &[Faces] = &[{{ "Faces::Back, Faces::AddedFront" if drawing.has_back_pass else "Faces::Front" }}];

/// What every subject shares. Many stones that never change are cheaper to draw from these, with one material for all.
#[derive(Resource)]
pub struct Parts {
    pub meshes: Vec<Handle<Mesh>>,
    pub materials: Vec<GlistenMaterial>,
{% if assembly and assembly.setting %}
    pub setting: Handle<WorldAsset>,
{% endif %}
}

impl FromWorld for Parts {
    fn from_world(world: &mut World) -> Self {
        let files: &[&[u8]] = &[
{% for file in (assembly.shapes if assembly else [files.mesh]) %}
            include_bytes!({{ file | rust_string }}),
{% endfor %}
        ];
        let first = LOOKS.first().map(|(_, properties)| GlistenMaterial::new(world, *properties));
        let of_look = |(_, properties): &(&str, Properties)| Some(GlistenMaterial { properties: *properties, ..first.clone()? });
{% if assembly and assembly.setting %}
        let glb: &'static [u8] = include_bytes!({{ assembly.setting | rust_string }});
        let embedded = world.resource::<bevy::asset::io::embedded::EmbeddedAssetRegistry>();
        embedded.insert_asset(default(), "{{ setting_id }}.glb".as_ref(), glb);
{% endif %}
        Self {
            meshes: files.iter().map(|file| world.add_asset(mesh(file))).collect(),
            materials: LOOKS.iter().filter_map(of_look).collect(),
{% if assembly and assembly.setting %}
            setting: world.load_asset("embedded://{{ setting_id }}.glb#Scene0"),
{% endif %}
        }
    }
}

/// The file has the position and normal of each triangle's three corners.
fn mesh(file: &[u8]) -> Mesh {
    let numbers = floats(file);
    let vectors = |start: usize| numbers.chunks(6).map(|corner| Vec3::from_slice(&corner[start..])).collect::<Vec<_>>();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vectors(0))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vectors(3))
}

fn assemble(added: On<Add, Subject>, parts: Res<Parts>, mut materials: ResMut<Assets<GlistenMaterial>>, mut commands: Commands) {
    let mut worn = Vec::new();
    for (number, material) in parts.materials.iter().enumerate(){{ "" if assembly else ".take(1)" }} {
        for &faces in PASSES {
            let material = materials.add(GlistenMaterial { faces, ..material.clone() });
            for (_, shape, place) in STONES.iter().filter(|stone| stone.0 == number) {
                commands.spawn((Mesh3d(parts.meshes[*shape].clone()), MeshMaterial3d(material.clone()), *place, ChildOf(added.entity)));
            }
            worn.push((number, material));
        }
    }
{% if assembly and assembly.setting %}
    commands.spawn((WorldAssetRoot(parts.setting.clone()), ChildOf(added.entity)));
{% endif %}
    commands.entity(added.entity).insert(Worn(worn));
}
{% endblock %}
