//! All that a software renderer needs done differently. The choices were measured on lavapipe of
//! Mesa 22.3.6, which Debian 12 ships, and every software adapter gets them.

use std::time::Duration;

use naga::{
    Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Module, Span,
    Statement,
};

use super::tuning::{self, GroundEffort, Tuning};

pub const SOFTWARE: Tuning = Tuning {
    rewrite: hide_uniform_branches,
    // It gathers quickly only from uniforms, and a GPU only from storage.
    table_space: "uniform",
    // It gives each core one run of workgroups, so neighbours are dealt apart to even out the load.
    always_scatters: true,
    // It runs both sides of a branch, and so would pay for a lookup at every bounce.
    queues_lookups: true,
    // For the same reason, it would pay for a triangle at every fork of a hierarchy. And it reads a buffer one number
    // at a time.
    switches: &[tuning::USES_RUNS_OF_FORKS, tuning::USES_TABLE_TEXTURES],
    // It silently ends an invocation's loops after 65,535 iterations in all. These two stay below that.
    splits_long_loops: true,
    most_rays: 64,
    most_lanes: 8,
    // A frame of the window costs it as much as a usual slice, and at the end of each slice one core waits for another.
    unattended_slice: Duration::from_millis(300),
    ground: GroundEffort {
        map_side: 320,
        photon_side: 192,
        shadow_rays: 1,
        most_halvings: 2,
    },
    draft_face_size: 96,
    poster: [400, 4],
    // It takes longer over egui's pixels than over a draft of the picture.
    repaints_changes_only: true,
};

pub fn tuning_for(adapter: &wgpu::AdapterInfo) -> Tuning {
    match adapter.device_type {
        wgpu::DeviceType::Cpu => SOFTWARE,
        _ => tuning::GPU,
    }
}

/// Where a branch depends on uniforms alone, lavapipe compiles the shader again for their values.
/// Mesa 22.3.6 does so at every dispatch, and leaks each copy. So every branch is made to depend on
/// the invocation too. This can go once a frame's time and memory hold steady on the oldest Mesa in use.
///
/// Each entry point's first argument must be the global invocation id, whose `z` is 0.
fn hide_uniform_branches(module: &mut Module) {
    // It is true in every invocation, though no compiler can know that.
    let ty = module.types.insert(
        naga::Type {
            name: None,
            inner: naga::TypeInner::Scalar(naga::Scalar::BOOL),
        },
        Span::UNDEFINED,
    );
    let space = naga::AddressSpace::Private;
    let always = GlobalVariable {
        name: None,
        space,
        binding: None,
        ty,
        init: None,
        memory_decorations: Default::default(),
    };
    let always = module.global_variables.append(always, Span::UNDEFINED);
    for (_, function) in module.functions.iter_mut() {
        hide(&mut function.body, &mut function.expressions, always);
    }
    for entry in &mut module.entry_points {
        let Function {
            body, expressions, ..
        } = &mut entry.function;
        hide(body, expressions, always);
        let mut add = |expression| expressions.append(expression, Span::UNDEFINED);
        // Not `z == 0`, which Mesa merges with a uniform's own test for 0.
        let [pointer, id, one] = [
            Expression::GlobalVariable(always),
            Expression::FunctionArgument(0),
            Expression::Literal(naga::Literal::U32(1)),
        ]
        .map(&mut add);
        let z = add(Expression::AccessIndex { base: id, index: 2 });
        let value = add(Expression::Binary {
            op: BinaryOperator::NotEqual,
            left: z,
            right: one,
        });
        let opening = vec![
            Statement::Emit(naga::Range::new_from_bounds(z, value)),
            Statement::Store { pointer, value },
        ];
        body.splice(0..0, Block::from_vec(opening));
    }
}

fn hide(block: &mut Block, expressions: &mut Arena<Expression>, always: Handle<GlobalVariable>) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        match &mut statement {
            Statement::If {
                condition,
                accept,
                reject,
            } => {
                if !matches!(
                    expressions[*condition],
                    Expression::Literal(_) | Expression::Constant(_)
                ) {
                    let pointer = expressions.append(Expression::GlobalVariable(always), span);
                    // It comes first, to end that version's search for uniforms, which writes out of bounds from the fourth buffer on.
                    let left = expressions.append(Expression::Load { pointer }, span);
                    *condition = expressions.append(
                        Expression::Binary {
                            op: BinaryOperator::And,
                            left,
                            right: *condition,
                        },
                        span,
                    );
                    block.push(
                        Statement::Emit(naga::Range::new_from_bounds(left, *condition)),
                        span,
                    );
                }
                [accept, reject]
                    .into_iter()
                    .for_each(|inner| hide(inner, expressions, always));
            }
            Statement::Loop { body, .. } | Statement::Block(body) => {
                hide(body, expressions, always)
            }
            _ => {}
        }
        block.push(statement, span);
    }
}
