//! What an operand of an op is for. Code finds operands by their roles, so that their names and
//! positions are written only in the table.

use super::{Op, keywords};

keywords! {
    /// Written after an operand's type, as in `coord0: f32 @coordinate`.
    Role {
        /// The handle of a resource that is not a sampler, or of any resource that is annotated.
        Resource "resource",
        /// The handle of a sampler that does not compare.
        Sampler "sampler",
        ComparisonSampler "comparison_sampler",
        /// The handle of a sampler of either sort.
        AnySampler "any_sampler",
        /// A part of the place in a resource: an index, a byte offset, a row or a texture
        /// coordinate.
        Coordinate "coordinate",
        /// A distance in texels.
        Offset "offset",
        /// A component of the coordinates' gradient along the screen's x.
        GradientX "gradient_x",
        /// A component of the coordinates' gradient along the screen's y.
        GradientY "gradient_y",
        /// A mip level. In a multisampled texture it is the index of a sample.
        Level "level",
        /// What is added to the level of detail.
        Bias "bias",
        /// The least level of detail.
        Clamp "clamp",
        /// What a comparison sampler compares texels with.
        Reference "reference",
        /// The component that is gathered.
        Channel "channel",
        /// A component of what is stored.
        Value "value",
        /// What memory must hold for an exchange to happen.
        Expected "expected",
        /// A bit for each component that is loaded or stored.
        Mask "mask",
        Alignment "alignment",
        /// What is added to a buffer's counter.
        CounterStep "counter_step",
        AtomicOperation "atomic_operation",
        /// The class of a new handle's register.
        Class "class",
        /// The number of a new handle's resource among those of its class.
        RangeId "range_id",
        /// The registers of a new handle's resource.
        Range "range",
        /// A new handle's register, or its place in a descriptor heap.
        Index "index",
        /// Whether that index may differ between the lanes of a wave.
        NonUniform "non_uniform",
        /// Whether the heap is that of the samplers.
        SamplerHeap "sampler_heap",
        /// What a handle is annotated with.
        Properties "properties",
        /// The value of the variable that stands for a resource in a library.
        Variable "variable",
        /// The id of an element of the input signature.
        Input "input",
        /// The id of an element of the output signature.
        Output "output",
        /// The id of an element of the signature of patch constants, or of a mesh's primitives.
        PatchConstant "patch_constant",
        /// A row of a signature's element.
        Row "row",
        /// A column of a signature's element.
        Column "column",
        /// Which of a primitive's vertices, or of a patch's control points, an input is read from.
        Vertex "vertex",
        /// One of a geometry shader's streams.
        Stream "stream",
    }
}

impl Role {
    /// Whether the operand is the handle of a resource or a sampler.
    pub fn is_handle(self) -> bool {
        matches!(self, Self::Resource | Self::Sampler | Self::ComparisonSampler | Self::AnySampler)
    }

    /// Whether the operand names an element of one of the shader's signatures.
    pub fn is_signature_element(self) -> bool {
        matches!(self, Self::Input | Self::Output | Self::PatchConstant)
    }
}

/// Operands are counted as in `params`, without the opcode.
impl Op {
    /// The operands that have this role, in order.
    pub fn operands_with(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        self.operands_where(move |other| other == role)
    }

    /// The first operand that has this role.
    pub fn operand_with(&self, role: Role) -> Option<usize> {
        self.operands_with(role).next()
    }

    /// The operands that are handles of resources or samplers.
    pub fn handle_operands(&self) -> impl Iterator<Item = usize> + Clone {
        self.operands_where(Role::is_handle)
    }

    /// Whether the op reads or writes an element of one of the shader's signatures.
    pub fn uses_signature(&self) -> bool {
        self.operands_where(Role::is_signature_element).next().is_some()
    }

    fn operands_where(
        &self,
        is_wanted: impl Fn(Role) -> bool + Clone,
    ) -> impl Iterator<Item = usize> + Clone {
        (0..self.params.len()).filter(move |&index| self.params[index].role.is_some_and(&is_wanted))
    }
}
