/* --- Resources ------------------------------------------------------------------------------ */

/* What AnnotateHandle says of a resource. Start from zeros, and fill in what its kind has. */
typedef struct dxtab_resource {
    /* A ResourceClass and a ResourceKind. */
    uint32_t resource_class, kind;
    /* A typed buffer or a texture: a ComponentType, the components in an element, and the samples
     * in a texel if they are stated. DXIL declares 64-bit components as U32. */
    uint8_t component_type, component_count, sample_count;
    /* The stride of a structured buffer, or the size of a cbuffer, in bytes. */
    uint32_t size;
    /* The alignment of a structured buffer's element, or 0 if it is not known. */
    uint32_t alignment;
    /* A feedback texture's SamplerFeedbackType. */
    uint32_t feedback_type;
    /* For a UAV. */
    uint8_t is_rasterizer_ordered, is_globally_coherent, is_reorder_coherent, has_counter;
    /* For a sampler. */
    uint8_t is_comparison;
} dxtab_resource;

/* Writes the two fields of the %{{ namespace }}.types.ResourceProperties that AnnotateHandle takes.
 * Returns 0, and writes nothing, if the class has no resources of the kind. */
DXTAB_IMPL_INLINE int dxtab_resource_properties(const dxtab_resource *resource, uint32_t words[2]) {
    enum {
        DXTAB_IMPL_NOTHING, DXTAB_IMPL_TYPED, DXTAB_IMPL_STRUCTURED, DXTAB_IMPL_CONSTANTS, DXTAB_IMPL_FEEDBACK
    } contents = DXTAB_IMPL_NOTHING;
    uint32_t classes = 0;
    uint32_t first = resource->kind;
    uint32_t second = 0;
    uint32_t logarithm = 0;
    switch (resource->kind) {
{%- for kind in resources.kinds %}
    case {{ kind.number }}: classes = {{ kind.classes }}; contents = {{ kind.contents }}; break;
{%- endfor %}
    default: break;
    }
    if (resource->resource_class > 31 || !(classes >> resource->resource_class & 1)) return 0;

    if (resource->resource_class == {{ resources.uav_class }}) first |= {{ resources.uav }};
    if (resource->is_rasterizer_ordered) first |= {{ resources.rasterizer_ordered }};
    if (resource->is_globally_coherent) first |= {{ resources.globally_coherent }};
    if (resource->has_counter || resource->is_comparison) first |= {{ resources.counter_or_comparison }};
    if (resource->is_reorder_coherent) first |= {{ resources.reorder_coherent }};
    switch (contents) {
    case DXTAB_IMPL_TYPED:
        second = resource->component_type | (uint32_t)resource->component_count << 8 |
                 (uint32_t)resource->sample_count << 16;
        break;
    case DXTAB_IMPL_STRUCTURED:
        while (logarithm < {{ resources.alignment_mask }} && resource->alignment >> (logarithm + 1)) ++logarithm;
        first |= logarithm << {{ resources.alignment_shift }};
        second = resource->size;
        break;
    case DXTAB_IMPL_CONSTANTS: second = resource->size; break;
    case DXTAB_IMPL_FEEDBACK: second = resource->feedback_type; break;
    case DXTAB_IMPL_NOTHING: break;
    }
    words[0] = first;
    words[1] = second;
    return 1;
}

