//! Ray queries. Direct3D leaves a misuse of one undefined. With
//! `Options::ray_query_initialization_tracking`, each query has a state, and a misuse does nothing.

use dxtab_runtime::builder::{Place, Value};
use dxtab_runtime::enums::{self, CandidateType, CommittedStatus};
use dxtab_runtime::sema::Element;
use naga::{Expression, Handle, RayFlag, RayQueryFunction, RayQueryIntersection, TypeInner};

use crate::error::{Result, unsupported};
use crate::operand::{Operand, RayQuery};
use crate::shorthand::{BuildResult, Function, Shorthand};
use crate::translator::Translator;

/// The progress of a query.
#[derive(Clone, Copy)]
enum State {
    Uninitialized,
    Initialized,
    HasCandidate,
    Finished,
}

impl From<State> for Value {
    fn from(state: State) -> Self {
        (state as u32).into()
    }
}

/// The members of WGSL's `RayIntersection`.
#[derive(Clone, Copy)]
enum Member {
    Kind,
    T,
    InstanceCustomData,
    InstanceIndex,
    SbtRecordOffset,
    GeometryIndex,
    PrimitiveIndex,
    Barycentrics,
    FrontFace,
    ObjectToWorld,
    WorldToObject,
}

/// Of each of these sets of flags, a ray may have one at most.
const EXCLUSIVE_FLAGS: [RayFlag; 3] = [
    RayFlag::SKIP_TRIANGLES.union(RayFlag::SKIP_AABBS),
    RayFlag::SKIP_TRIANGLES.union(RayFlag::CULL_BACK_FACING).union(RayFlag::CULL_FRONT_FACING),
    RayFlag::FORCE_OPAQUE
        .union(RayFlag::FORCE_NO_OPAQUE)
        .union(RayFlag::CULL_OPAQUE)
        .union(RayFlag::CULL_NO_OPAQUE),
];

/// WGSL's `RayDesc`.
struct Ray {
    flags: Value,
    cull_mask: Value,
    t_min: Value,
    t_max: Value,
    origin: Value,
    direction: Value,
}

impl Ray {
    fn is_valid(&self, f: &mut Function<'_>) -> BuildResult {
        let starts_ahead = f.at_most(0.0, self.t_min)?;
        let ends_later = f.at_most(self.t_min, self.t_max)?;
        let mut is_valid = f.and(starts_ahead, ends_later)?;
        for numbers in [self.t_min, self.t_max, self.origin, self.direction] {
            let is_nan = f.builtins().hlsl_elementwise_isnan(numbers)?;
            let has_nan = f.builtins().hlsl_any(is_nan)?;
            let has_none = f.not(has_nan)?;
            is_valid = f.and(is_valid, has_none)?;
        }
        for flags in EXCLUSIVE_FLAGS {
            let given = f.and(self.flags, flags.bits())?;
            let count = f.builtins().elementwise_popcount(given)?;
            let is_allowed = f.at_most(count, 1)?;
            is_valid = f.and(is_valid, is_allowed)?;
        }
        Ok(is_valid)
    }
}

impl Translator<'_, '_, '_> {
    pub fn new_ray_query(&mut self) -> Result<RayQuery> {
        let state = self.f.local(Element::UInt)?;
        self.f.write(state, State::Uninitialized)?;
        Ok(RayQuery { handle: self.f.ops().allocate_ray_query(enums::RayFlag::None)?, state })
    }

    fn ray_query(&mut self, pointer: Handle<Expression>) -> Result<RayQuery> {
        match self.operand(pointer)? {
            Operand::RayQuery(query) => Ok(query),
            _ => unsupported("a ray query that is not a variable of its own"),
        }
    }

    /// Like [`Self::if_then`], but the condition is only built if the options ask for tracking.
    /// Otherwise the code always runs.
    fn guarded(
        &mut self,
        condition: impl FnOnce(&mut Function<'_>) -> BuildResult,
        translate: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if !self.shader.options.ray_query_initialization_tracking {
            return translate(self);
        }
        let condition = condition(self.f)?;
        self.if_then(condition, translate)
    }

    pub fn ray_query_statement(
        &mut self,
        pointer: Handle<Expression>,
        function: &RayQueryFunction,
    ) -> Result<()> {
        let query = self.ray_query(pointer)?;
        let has_candidate = |f: &mut Function<'_>| is_in_state(f, query, State::HasCandidate);
        match *function {
            RayQueryFunction::Begin => Ok(self.f.write(query.state, State::Uninitialized)?),
            RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                let scene = self.value(acceleration_structure)?;
                let descriptor = self.value(descriptor)?;
                self.trace(query, scene, descriptor)
            }
            RayQueryFunction::Proceed { result } => {
                let has_more = self.proceed(query)?;
                self.define(result, has_more);
                Ok(())
            }
            RayQueryFunction::GenerateIntersection { hit_t } => {
                let t = self.value(hit_t)?;
                self.guarded(has_candidate, |this| {
                    this.guarded(
                        |f| can_generate_hit(f, query, t),
                        |this| {
                            let ops = this.f.ops();
                            Ok(ops.ray_query_commit_procedural_primitive_hit(query.handle, t)?)
                        },
                    )
                })
            }
            RayQueryFunction::ConfirmIntersection => self.guarded(has_candidate, |this| {
                this.guarded(
                    |f| is_candidate_a_triangle(f, query),
                    |this| {
                        Ok(this.f.ops().ray_query_commit_non_opaque_triangle_hit(query.handle)?)
                    },
                )
            }),
            RayQueryFunction::Terminate => self.guarded(
                |f| is_running(f, query),
                |this| Ok(this.f.ops().ray_query_abort(query.handle)?),
            ),
        }
    }

    fn trace(&mut self, query: RayQuery, scene: Value, descriptor: Value) -> Result<()> {
        let [flags, cull_mask, t_min, t_max, origin, direction] = self.f.members(descriptor)?[..]
        else {
            return unsupported("this description of a ray");
        };
        let ray = Ray { flags, cull_mask, t_min, t_max, origin, direction };
        self.f.write(query.state, State::Uninitialized)?;
        self.guarded(
            |f| ray.is_valid(f),
            |this| {
                let from = this.f.members(ray.origin)?;
                let toward = this.f.members(ray.direction)?;
                this.f.ops().ray_query_trace_ray_inline(
                    query.handle,
                    scene,
                    ray.flags,
                    ray.cull_mask,
                    from[0],
                    from[1],
                    from[2],
                    ray.t_min,
                    toward[0],
                    toward[1],
                    toward[2],
                    ray.t_max,
                )?;
                Ok(this.f.write(query.state, State::Initialized)?)
            },
        )
    }

    fn proceed(&mut self, query: RayQuery) -> Result<Value> {
        self.guarded(
            |f| is_running(f, query),
            |this| {
                let has_more = this.f.ops().ray_query_proceed(query.handle)?;
                let state = this.f.select(has_more, State::HasCandidate, State::Finished)?;
                Ok(this.f.write(query.state, state)?)
            },
        )?;
        Ok(is_in_state(self.f, query, State::HasCandidate)?)
    }

    /// The committed hit or the candidate, as a value of type `ty`. Other members are zero.
    pub fn intersection(
        &mut self,
        pointer: Handle<Expression>,
        is_committed: bool,
        ty: &TypeInner,
    ) -> Result<Value> {
        let query = self.ray_query(pointer)?;
        let ty = self.data_type_of(ty)?;
        let result = self.f.local(ty)?;
        let zero = self.f.zero(ty)?;
        self.f.write(result, zero)?;
        if is_committed {
            self.guarded(
                |f| is_in_state(f, query, State::Finished),
                |this| this.read_committed(query.handle, result),
            )?;
        } else {
            self.guarded(
                |f| is_in_state(f, query, State::HasCandidate),
                |this| this.read_candidate(query, result),
            )?;
        }
        Ok(self.f.read(result)?)
    }

    fn read_committed(&mut self, query: Value, result: Place) -> Result<()> {
        // WGSL numbers the kinds of hit as Direct3D does.
        let status = self.f.ops().ray_query_committed_status(query)?;
        set_member(self.f, result, Member::Kind, |_| Ok(status))?;
        let is_hit = self.f.not_equal(status, CommittedStatus::CommittedNothing as u32)?;
        self.if_then(is_hit, |this| {
            let f = &mut *this.f;
            set_member(f, result, Member::T, |f| f.ops().ray_query_committed_ray_t(query))?;
            set_member(f, result, Member::InstanceCustomData, |f| {
                f.ops().ray_query_committed_instance_id(query)
            })?;
            set_member(f, result, Member::InstanceIndex, |f| {
                f.ops().ray_query_committed_instance_index(query)
            })?;
            set_member(f, result, Member::SbtRecordOffset, |f| {
                f.ops().ray_query_committed_instance_contribution_to_hit_group_index(query)
            })?;
            set_member(f, result, Member::GeometryIndex, |f| {
                f.ops().ray_query_committed_geometry_index(query)
            })?;
            set_member(f, result, Member::PrimitiveIndex, |f| {
                f.ops().ray_query_committed_primitive_index(query)
            })?;
            set_transform(f, result, Member::ObjectToWorld, |f, row, column| {
                f.ops().ray_query_committed_object_to_world3x4(query, row, column)
            })?;
            set_transform(f, result, Member::WorldToObject, |f, row, column| {
                f.ops().ray_query_committed_world_to_object3x4(query, row, column)
            })?;
            let is_triangle = f.equal(status, CommittedStatus::CommittedTriangleHit as u32)?;
            this.if_then(is_triangle, |this| {
                set_member(this.f, result, Member::Barycentrics, |f| {
                    let u = f.ops().ray_query_committed_triangle_barycentrics(query, 0)?;
                    let v = f.ops().ray_query_committed_triangle_barycentrics(query, 1)?;
                    f.vector(&[u, v])
                })?;
                set_member(this.f, result, Member::FrontFace, |f| {
                    f.ops().ray_query_committed_triangle_front_face(query)
                })
            })
        })
    }

    fn read_candidate(&mut self, query: RayQuery, result: Place) -> Result<()> {
        let f = &mut *self.f;
        let is_triangle = is_candidate_a_triangle(f, query)?;
        let query = query.handle;
        set_member(f, result, Member::Kind, |f| {
            f.select(
                is_triangle,
                RayQueryIntersection::Triangle as u32,
                RayQueryIntersection::Aabb as u32,
            )
        })?;
        set_member(f, result, Member::InstanceCustomData, |f| {
            f.ops().ray_query_candidate_instance_id(query)
        })?;
        set_member(f, result, Member::InstanceIndex, |f| {
            f.ops().ray_query_candidate_instance_index(query)
        })?;
        set_member(f, result, Member::SbtRecordOffset, |f| {
            f.ops().ray_query_candidate_instance_contribution_to_hit_group_index(query)
        })?;
        set_member(f, result, Member::GeometryIndex, |f| {
            f.ops().ray_query_candidate_geometry_index(query)
        })?;
        set_member(f, result, Member::PrimitiveIndex, |f| {
            f.ops().ray_query_candidate_primitive_index(query)
        })?;
        set_transform(f, result, Member::ObjectToWorld, |f, row, column| {
            f.ops().ray_query_candidate_object_to_world3x4(query, row, column)
        })?;
        set_transform(f, result, Member::WorldToObject, |f, row, column| {
            f.ops().ray_query_candidate_world_to_object3x4(query, row, column)
        })?;
        self.if_then(is_triangle, |this| {
            set_member(this.f, result, Member::T, |f| {
                f.ops().ray_query_candidate_triangle_ray_t(query)
            })?;
            set_member(this.f, result, Member::Barycentrics, |f| {
                let u = f.ops().ray_query_candidate_triangle_barycentrics(query, 0)?;
                let v = f.ops().ray_query_candidate_triangle_barycentrics(query, 1)?;
                f.vector(&[u, v])
            })?;
            set_member(this.f, result, Member::FrontFace, |f| {
                f.ops().ray_query_candidate_triangle_front_face(query)
            })
        })
    }
}

fn is_in_state(f: &mut Function<'_>, query: RayQuery, wanted: State) -> BuildResult {
    let state = f.read(query.state)?;
    f.equal(state, wanted)
}

fn is_running(f: &mut Function<'_>, query: RayQuery) -> BuildResult {
    let is_new = is_in_state(f, query, State::Initialized)?;
    let has_candidate = is_in_state(f, query, State::HasCandidate)?;
    f.or(is_new, has_candidate)
}

fn is_candidate_a_triangle(f: &mut Function<'_>, query: RayQuery) -> BuildResult {
    let kind = f.ops().ray_query_candidate_type(query.handle)?;
    f.equal(kind, CandidateType::CandidateNonOpaqueTriangle as u32)
}

/// A generated hit is on a box, and lies between the ray's start and its nearest hit so far.
fn can_generate_hit(f: &mut Function<'_>, query: RayQuery, t: Value) -> BuildResult {
    let is_triangle = is_candidate_a_triangle(f, query)?;
    let is_box = f.not(is_triangle)?;
    let start = f.ops().ray_query_ray_t_min(query.handle)?;
    let nearest = f.ops().ray_query_committed_ray_t(query.handle)?;
    let is_after_start = f.at_most(start, t)?;
    let is_nearer = f.at_most(t, nearest)?;
    let is_in_range = f.and(is_after_start, is_nearer)?;
    f.and(is_box, is_in_range)
}

/// Stores a member of an intersection. The ops give signed integers, and WGSL has unsigned ones.
fn set_member<'m>(
    f: &mut Function<'m>,
    intersection: Place,
    member: Member,
    read: impl FnOnce(&mut Function<'m>) -> BuildResult,
) -> Result<()> {
    let place = f.field(intersection, member as u32)?;
    let mut value = read(f)?;
    if let Some(ty) = place.ty().as_numeric() {
        value = f.convert(value, ty)?;
    }
    Ok(f.write(place, value)?)
}

/// Stores a matrix of four columns and three rows, whose entries `read` gives.
fn set_transform<'m>(
    f: &mut Function<'m>,
    intersection: Place,
    member: Member,
    mut read: impl FnMut(&mut Function<'m>, u32, u8) -> BuildResult,
) -> Result<()> {
    let matrix = f.field(intersection, member as u32)?;
    for column in 0..4 {
        let entries = [read(f, 0, column)?, read(f, 1, column)?, read(f, 2, column)?];
        let entries = f.vector(&entries)?;
        let place = f.field(matrix, column.into())?;
        f.write(place, entries)?;
    }
    Ok(())
}
