/* dxabi.h reads a shader's interface in place, from bytes that `dxabi bake` wrote.
 * It is C99 and C++, and needs only the standard headers. SPDX-License-Identifier: MIT
 *
 *   const dxabi_shader *shader = dxabi_open(bytes, size);
 *   const dxabi_resource *buffer = dxabi_find_resource(shader, "Material");
 *   dxabi_member color;
 *   if (dxabi_find_member(shader, buffer, "lights[2].color", &color))
 *     dxabi_set(mapped, buffer->size, &color, rgb, sizeof rgb);
 *
 * Nothing is allocated, copied or written, so any number of threads may read at once.
 * Every pointer that you get points into the bytes that you opened, and is valid for as
 * long as they are. Pass a record back only with the shader that it came from, and never
 * pass a copy of a dxabi_shader or a dxabi_archive.
 *
 * A function that finds nothing returns NULL or 0. It also does so when it is given NULL
 * for a record of a shader, so that calls can be chained. The shader itself may be NULL
 * only for the dxabi_find functions.
 *
 * Only the functions in the last section, "The library", need linking with libdxabi.
 * Names that end in an underscore are private. docs/baked.md specifies the format.
 */
#ifndef DXABI_H
#define DXABI_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define DXABI_CAST_(type, value) static_cast<type>(value)
#define DXABI_NULL_ nullptr
extern "C" {
#else
#define DXABI_CAST_(type, value) ((type)(value))
#define DXABI_NULL_ NULL
#endif

/* The records are read from memory of any declared type. */
#ifdef __GNUC__
#define DXABI_RECORD_ struct __attribute__((may_alias))
#define DXABI_INLINE_ static inline __attribute__((unused))
typedef uint32_t __attribute__((may_alias)) dxabi_word_;
#else
#define DXABI_RECORD_ struct
#define DXABI_INLINE_ static inline
typedef uint32_t dxabi_word_;
#endif

/* ---- Constants. A later release may add values to any of these sets. ---- */

#define DXABI_FORMAT_VERSION 1u
/* No register, space, location or record; as a count, unbounded. */
#define DXABI_NONE 0xffffffffu

enum { DXABI_ORIGIN_NONE, DXABI_ORIGIN_DXIL, DXABI_ORIGIN_DXBC, DXABI_ORIGIN_ROOT_SIGNATURE,
       DXABI_ORIGIN_SOURCE, DXABI_ORIGIN_SPIRV };
enum { DXABI_TARGET_DIRECT3D, DXABI_TARGET_VULKAN };
enum { DXABI_VULKAN_LAYOUT_NONE, DXABI_VULKAN_LAYOUT_DEFAULT, DXABI_VULKAN_LAYOUT_GL,
       DXABI_VULKAN_LAYOUT_SCALAR, DXABI_VULKAN_LAYOUT_DX };
enum { DXABI_STAGE_NONE, DXABI_STAGE_PIXEL, DXABI_STAGE_VERTEX, DXABI_STAGE_GEOMETRY,
       DXABI_STAGE_HULL, DXABI_STAGE_DOMAIN, DXABI_STAGE_COMPUTE, DXABI_STAGE_LIBRARY,
       DXABI_STAGE_RAY_GENERATION, DXABI_STAGE_INTERSECTION, DXABI_STAGE_ANY_HIT,
       DXABI_STAGE_CLOSEST_HIT, DXABI_STAGE_MISS, DXABI_STAGE_CALLABLE, DXABI_STAGE_MESH,
       DXABI_STAGE_AMPLIFICATION, DXABI_STAGE_NODE };
/* These are the values of D3D12_DESCRIPTOR_RANGE_TYPE. */
enum { DXABI_CLASS_SRV, DXABI_CLASS_UAV, DXABI_CLASS_CBV, DXABI_CLASS_SAMPLER };
enum { DXABI_KIND_INVALID, DXABI_KIND_TEXTURE1D, DXABI_KIND_TEXTURE2D, DXABI_KIND_TEXTURE2DMS,
       DXABI_KIND_TEXTURE3D, DXABI_KIND_TEXTURECUBE, DXABI_KIND_TEXTURE1D_ARRAY,
       DXABI_KIND_TEXTURE2D_ARRAY, DXABI_KIND_TEXTURE2DMS_ARRAY, DXABI_KIND_TEXTURECUBE_ARRAY,
       DXABI_KIND_TYPED_BUFFER, DXABI_KIND_RAW_BUFFER, DXABI_KIND_STRUCTURED_BUFFER,
       DXABI_KIND_CBUFFER, DXABI_KIND_SAMPLER, DXABI_KIND_TBUFFER,
       DXABI_KIND_RT_ACCELERATION_STRUCTURE, DXABI_KIND_FEEDBACK_TEXTURE2D,
       DXABI_KIND_FEEDBACK_TEXTURE2D_ARRAY };
enum { DXABI_COMPONENT_INVALID, DXABI_COMPONENT_I1, DXABI_COMPONENT_I16, DXABI_COMPONENT_U16,
       DXABI_COMPONENT_I32, DXABI_COMPONENT_U32, DXABI_COMPONENT_I64, DXABI_COMPONENT_U64,
       DXABI_COMPONENT_F16, DXABI_COMPONENT_F32, DXABI_COMPONENT_F64, DXABI_COMPONENT_SNORM_F16,
       DXABI_COMPONENT_UNORM_F16, DXABI_COMPONENT_SNORM_F32, DXABI_COMPONENT_UNORM_F32,
       DXABI_COMPONENT_SNORM_F64, DXABI_COMPONENT_UNORM_F64, DXABI_COMPONENT_P32I8,
       DXABI_COMPONENT_P32U8 };
enum { DXABI_FEEDBACK_NONE, DXABI_FEEDBACK_MIN_MIP, DXABI_FEEDBACK_MIP_REGION_USED };
/* Where a resource's register came from. */
enum { DXABI_BINDING_COMPILED, DXABI_BINDING_EXPLICIT, DXABI_BINDING_TABLE,
       DXABI_BINDING_PREDICTED, DXABI_BINDING_NONE };
/* From SAMPLER to STORAGE_BUFFER, each of these is VkDescriptorType plus one. */
enum { DXABI_DESCRIPTOR_NONE, DXABI_DESCRIPTOR_SAMPLER, DXABI_DESCRIPTOR_COMBINED_IMAGE_SAMPLER,
       DXABI_DESCRIPTOR_SAMPLED_IMAGE, DXABI_DESCRIPTOR_STORAGE_IMAGE,
       DXABI_DESCRIPTOR_UNIFORM_TEXEL_BUFFER, DXABI_DESCRIPTOR_STORAGE_TEXEL_BUFFER,
       DXABI_DESCRIPTOR_UNIFORM_BUFFER, DXABI_DESCRIPTOR_STORAGE_BUFFER,
       DXABI_DESCRIPTOR_INPUT_ATTACHMENT, DXABI_DESCRIPTOR_ACCELERATION_STRUCTURE,
       DXABI_DESCRIPTOR_PUSH_CONSTANT };
enum { DXABI_SCALAR_NONE, DXABI_SCALAR_BOOL, DXABI_SCALAR_INT16, DXABI_SCALAR_UINT16,
       DXABI_SCALAR_INT, DXABI_SCALAR_UINT, DXABI_SCALAR_INT64, DXABI_SCALAR_UINT64,
       DXABI_SCALAR_FLOAT16, DXABI_SCALAR_FLOAT, DXABI_SCALAR_DOUBLE, DXABI_SCALAR_MIN16FLOAT,
       DXABI_SCALAR_MIN16INT, DXABI_SCALAR_MIN16UINT, DXABI_SCALAR_INT8_T4_PACKED,
       DXABI_SCALAR_UINT8_T4_PACKED, DXABI_SCALAR_INT8, DXABI_SCALAR_UINT8 };
enum { DXABI_MAJOR_NONE, DXABI_MAJOR_COLUMN, DXABI_MAJOR_ROW };
enum { DXABI_RULES_STRUCTURED, DXABI_RULES_CBUFFER, DXABI_RULES_VULKAN_UNIFORM = 3,
       DXABI_RULES_VULKAN_STORAGE, DXABI_RULES_STD140, DXABI_RULES_STD430, DXABI_RULES_SCALAR,
       DXABI_RULES_DX_UNIFORM, DXABI_RULES_DX_STORAGE, DXABI_RULES_DECORATED };
enum { DXABI_PRIMITIVE_NONE, DXABI_PRIMITIVE_POINT, DXABI_PRIMITIVE_LINE, DXABI_PRIMITIVE_TRIANGLE,
       DXABI_PRIMITIVE_LINE_ADJ, DXABI_PRIMITIVE_TRIANGLE_ADJ };
enum { DXABI_LAUNCH_NONE, DXABI_LAUNCH_BROADCASTING, DXABI_LAUNCH_COALESCING, DXABI_LAUNCH_THREAD,
       DXABI_LAUNCH_MESH };
enum { DXABI_CALL_NONE, DXABI_CALL_TRACE_RAY, DXABI_CALL_REPORT_HIT, DXABI_CALL_CALL_SHADER,
       DXABI_CALL_HIT_OBJECT_TRACE_RAY, DXABI_CALL_HIT_OBJECT_INVOKE,
       DXABI_CALL_HIT_OBJECT_FROM_RAY_QUERY, DXABI_CALL_HIT_OBJECT_GET_ATTRIBUTES };
enum { DXABI_HIT_GROUP_NONE, DXABI_HIT_GROUP_TRIANGLE, DXABI_HIT_GROUP_PROCEDURAL };
/* These are the values of D3D12_ROOT_PARAMETER_TYPE. */
enum { DXABI_PARAMETER_TABLE, DXABI_PARAMETER_CONSTANTS, DXABI_PARAMETER_CBV, DXABI_PARAMETER_SRV,
       DXABI_PARAMETER_UAV };

/* The bits of dxabi_shader.missing. Where one is set, an empty value means unknown, not none. */
enum {
  DXABI_MISSING_NAMES = 0x1,             /* the names of resources */
  DXABI_MISSING_LAYOUTS = 0x2,           /* the members of buffers */
  DXABI_MISSING_RESOURCES = 0x4,
  DXABI_MISSING_SIGNATURES = 0x8,
  DXABI_MISSING_TYPES = 0x40,            /* data types, which only source gives */
  DXABI_MISSING_ROOT_SIGNATURE = 0x80,
  DXABI_MISSING_FEATURES = 0x100,
  DXABI_MISSING_USAGE = 0x200,           /* which of a buffer's own members are read */
  DXABI_MISSING_NESTED_USAGE = 0x400,    /* which members inside structs are read */
  DXABI_MISSING_STATE = 0x800,
  DXABI_MISSING_GROUP_SHARED = 0x1000,
  DXABI_MISSING_CALLS = 0x2000,          /* a function's calls and callees, and whether it is internal */
  DXABI_MISSING_FUNCTIONS = 0x4000
};

/* The bits of each record's flags. */
enum {
  DXABI_FIELD_UNUSED = 0x1,              /* no code reads it; on a struct, none of its members */
  DXABI_FIELD_DYNAMIC_INDEX = 0x2,       /* it is indexed by a value known only at run time */
  DXABI_FIELD_BASE = 0x4,                /* a base class: the first field, named after its type */
  DXABI_FIELD_PLACED = 0x8,              /* the source states its offset */

  DXABI_RESOURCE_UNUSED = 0x1,           /* declared in source, but not reached */
  DXABI_RESOURCE_DYNAMIC_INDEX = 0x2,
  DXABI_RESOURCE_COMPARISON = 0x4,
  DXABI_RESOURCE_COUNTER = 0x8,
  DXABI_RESOURCE_GLOBALLY_COHERENT = 0x10,
  DXABI_RESOURCE_RASTERIZER_ORDERED = 0x20,

  DXABI_ELEMENT_DUAL_SOURCE = 0x1,
  DXABI_DATA_TYPE_UNUSED = 0x1,

  DXABI_STATE_EARLY_DEPTH_STENCIL = 0x1,
  DXABI_STATE_SAMPLE_FREQUENCY = 0x2,
  DXABI_STATE_VIEW_ID = 0x4,

  DXABI_RECORD_WRITABLE = 0x1,
  DXABI_RECORD_GLOBALLY_COHERENT = 0x2,
  DXABI_RECORD_TRACK_SHARING = 0x4,
  DXABI_RECORD_ALLOW_SPARSE = 0x8,       /* of an output */
  DXABI_NODE_PROGRAM_ENTRY = 0x1,

  DXABI_FUNCTION_INTERNAL = 0x1,         /* the library does not export it */
  DXABI_SHADER_APPROXIMATE = 0x1,        /* where use could not be decided, a thing counts as used */
  DXABI_SHADER_PAYLOAD_QUALIFIERS = 0x2
};

/* ---- Records. Sizes, offsets and strides are in bytes. ---- */

typedef uint32_t dxabi_string;     /* for dxabi_text */
typedef uint32_t dxabi_type_id;    /* for dxabi_get_type */
typedef uint32_t dxabi_struct_id;  /* for dxabi_get_struct */
typedef DXABI_RECORD_ dxabi_list { uint32_t first_, count; } dxabi_list; /* for the _at functions */
typedef DXABI_RECORD_ dxabi_wide { uint32_t low, high; } dxabi_wide;     /* for dxabi_u64 */

/* A scalar, vector, matrix or struct, or an array of one of them. */
typedef DXABI_RECORD_ dxabi_type {
  uint32_t size;           /* up to the end of the last value, through all elements */
  uint32_t stride;         /* between an array's innermost elements */
  uint32_t matrix_stride;  /* between the rows of a row-major matrix, or else its columns */
  uint32_t elements;       /* the product of the dimensions; 0 if it is not an array */
  dxabi_list dims;         /* for dxabi_dim_at, outermost first */
  dxabi_struct_id structure;
  uint8_t scalar, major;   /* DXABI_SCALAR_, DXABI_MAJOR_ */
  uint8_t uncounted_, reserved_;
  uint16_t rows, columns;  /* a scalar has neither, and a vector only columns */
} dxabi_type;

typedef DXABI_RECORD_ dxabi_field {
  dxabi_string name;
  uint32_t bucket_, next_;
  dxabi_type_id type;
  uint32_t offset;                /* from the start of its parent */
  uint8_t bit_offset, bit_width;  /* of a bitfield; the width is 0 for other members */
  uint16_t flags;                 /* DXABI_FIELD_ */
} dxabi_field;

/* The members of a struct or of a buffer. */
typedef DXABI_RECORD_ dxabi_struct {
  dxabi_string name;
  uint32_t size;
  uint32_t depth;  /* more than that of any struct in it, and at most 129 */
  dxabi_list fields;
} dxabi_struct;

typedef DXABI_RECORD_ dxabi_resource {
  dxabi_string name;
  uint32_t bucket_, next_;
  uint8_t register_class, kind;  /* DXABI_CLASS_, DXABI_KIND_ */
  uint8_t binding_origin;        /* DXABI_BINDING_ */
  uint8_t component, feedback;   /* DXABI_COMPONENT_, DXABI_FEEDBACK_ */
  uint8_t descriptor_type;       /* Vulkan: DXABI_DESCRIPTOR_ */
  uint16_t flags;                /* DXABI_RESOURCE_ */
  uint32_t space, reg;           /* Direct3D */
  uint32_t count;                /* of descriptors */
  uint32_t size;                 /* of a constant buffer */
  uint32_t stride;               /* of a structured buffer */
  uint32_t samples;
  uint32_t set, binding, counter_binding, input_attachment;  /* Vulkan */
  dxabi_struct_id fields;        /* of a constant buffer; see also dxabi_members */
  dxabi_type_id element;         /* of a structured buffer, typed buffer or texture */
  dxabi_wide layout_hash;        /* the same as in generated code; 0 if there are no members */
} dxabi_resource;

/* One row of an input, output or patch-constant signature. */
typedef DXABI_RECORD_ dxabi_element {
  dxabi_string semantic;
  uint32_t index, reg;
  uint32_t system_value;  /* D3D_NAME */
  uint32_t stream;
  uint32_t location;      /* Vulkan */
  uint8_t mask, used;     /* the components that exist, and those read or written; x is 1 */
  uint8_t scalar;         /* DXABI_SCALAR_ */
  uint8_t interpolation;  /* D3D_INTERPOLATION_MODE */
  uint32_t flags;         /* DXABI_ELEMENT_ */
} dxabi_element;

/* A struct that is reached through a descriptor heap, Load<T> or a buffer pointer. */
typedef DXABI_RECORD_ dxabi_data_type {
  dxabi_string name;
  uint32_t bucket_, next_;
  dxabi_type_id type;
  uint8_t rules, reserved_;  /* DXABI_RULES_ */
  uint16_t flags;            /* DXABI_DATA_TYPE_ */
  dxabi_wide layout_hash;
} dxabi_data_type;

/* A Vulkan specialization constant. */
typedef DXABI_RECORD_ dxabi_spec_constant {
  dxabi_string name;
  uint32_t bucket_, next_;
  uint32_t id, scalar;
  dxabi_wide bits;  /* the default value */
} dxabi_spec_constant;

/* This is laid out as D3D12_DESCRIPTOR_RANGE1. An offset of DXABI_NONE means append. */
typedef DXABI_RECORD_ dxabi_root_range {
  uint32_t register_class, count, reg, space, flags, offset;
} dxabi_root_range;

typedef DXABI_RECORD_ dxabi_root_parameter {
  uint32_t type;        /* DXABI_PARAMETER_ */
  uint32_t visibility;  /* D3D12_SHADER_VISIBILITY */
  uint32_t reg, space;
  uint32_t count;       /* of 32-bit constants */
  uint32_t flags;       /* D3D12_ROOT_DESCRIPTOR_FLAGS */
  dxabi_list ranges;
} dxabi_root_parameter;

/* This is laid out as D3D12_STATIC_SAMPLER_DESC1. */
typedef DXABI_RECORD_ dxabi_static_sampler {
  uint32_t filter, address_u, address_v, address_w;
  float mip_lod_bias;
  uint32_t max_anisotropy, comparison_func, border_color;
  float min_lod, max_lod;
  uint32_t reg, space, visibility, flags;
} dxabi_static_sampler;

typedef DXABI_RECORD_ dxabi_root_signature {
  uint32_t version, flags;  /* D3D_ROOT_SIGNATURE_VERSION, D3D12_ROOT_SIGNATURE_FLAGS */
  dxabi_list parameters, samplers;
} dxabi_root_signature;

/* The records that a work-graph node takes, or sends to one output. */
typedef DXABI_RECORD_ dxabi_node_record {
  uint32_t size, alignment, max_records;
  uint32_t grid_offset, grid_components;  /* of the member that is SV_DispatchGrid */
  uint8_t grid_scalar, reserved_;
  uint16_t flags;                         /* DXABI_RECORD_ */
  dxabi_type_id type;                     /* only source gives it */
} dxabi_node_record;

typedef DXABI_RECORD_ dxabi_node_output {
  dxabi_string name;
  uint32_t index;
  uint32_t array_size;      /* 0 for an output to one node */
  uint32_t max_records_of;  /* the output whose limit it shares, or DXABI_NONE */
  dxabi_node_record record;
} dxabi_node_output;

typedef DXABI_RECORD_ dxabi_node {
  dxabi_string name;
  uint32_t index;
  uint8_t launch, reserved_;  /* DXABI_LAUNCH_ */
  uint16_t flags;             /* DXABI_NODE_ */
  uint32_t dispatch_grid[3], max_dispatch_grid[3], max_recursion_depth;
  dxabi_string share_input_name;
  uint32_t share_input_index, local_root_index;
  dxabi_node_record input;
  dxabi_list outputs;
} dxabi_node;

/* What an entry point fixes about its stage. What does not apply is zero. */
typedef DXABI_RECORD_ dxabi_state {
  uint32_t threads[3];
  dxabi_wide features;    /* the bits of the container's SFI0 part */
  uint32_t payload_size;
  dxabi_type_id payload;  /* only source gives it */
  uint32_t group_shared_size;
  uint32_t wave_size_min, wave_size_max, wave_size_preferred;
  uint32_t geometry_max_vertices, geometry_instances;
  uint32_t input_control_points, output_control_points;
  uint32_t mesh_max_vertices, mesh_max_primitives;
  uint8_t geometry_input, geometry_output;  /* DXABI_PRIMITIVE_ */
  uint8_t domain;                           /* D3D_TESSELLATOR_DOMAIN */
  uint8_t partitioning;                     /* D3D_TESSELLATOR_PARTITIONING */
  uint8_t tessellator_topology;             /* D3D_TESSELLATOR_OUTPUT_PRIMITIVE */
  uint8_t mesh_topology;                    /* DXABI_PRIMITIVE_ */
  uint16_t flags;                           /* DXABI_STATE_ */
} dxabi_state;

/* A ray-tracing call, with the payload, attributes or parameter that it passes. */
typedef DXABI_RECORD_ dxabi_ray_call {
  uint32_t kind, size;  /* DXABI_CALL_ */
  dxabi_type_id type;   /* only source gives it */
} dxabi_ray_call;

/* An entry point or function of a library. It also uses the resources of its callees. */
typedef DXABI_RECORD_ dxabi_function {
  dxabi_string name;
  uint32_t bucket_, next_;
  dxabi_string mangled_name;
  uint8_t stage, reserved_;
  uint16_t flags;            /* DXABI_FUNCTION_ */
  uint32_t attribute_size;
  dxabi_type_id attributes;  /* only source gives it */
  dxabi_list resources, dependencies;
  uint32_t node_;            /* for dxabi_get_node */
  dxabi_state state;
  dxabi_list callees, calls;
} dxabi_function;

/* A ray-tracing subobject. Its kind says which members apply. */
typedef DXABI_RECORD_ dxabi_subobject {
  dxabi_string name;
  uint32_t bucket_, next_;
  uint32_t kind;            /* D3D12_STATE_SUBOBJECT_TYPE */
  uint32_t flags;           /* Direct3D's, of a state object config or a pipeline config 1 */
  uint32_t root_signature;  /* for dxabi_get_root_signature */
  dxabi_string subobject;   /* what an association associates with its exports */
  dxabi_list exports;
  uint32_t max_payload_size, max_attribute_size, max_recursion_depth;
  uint32_t hit_group_type;  /* DXABI_HIT_GROUP_ */
  dxabi_string any_hit, closest_hit, intersection;
} dxabi_subobject;

typedef DXABI_RECORD_ dxabi_shader {
  dxabi_string name;  /* for dxabi_find_shader */
  uint32_t bucket_, next_, position_;
  dxabi_string file, arguments, entry;
  uint8_t origin, target, vulkan_layout, stage;
  uint8_t model_major, model_minor;
  uint16_t flags;           /* DXABI_SHADER_ */
  uint32_t missing;         /* DXABI_MISSING_ */
  uint32_t root_signature;  /* for dxabi_get_root_signature */
  dxabi_list inputs, outputs, patch_constants;
  dxabi_list resources, data_types, spec_constants, functions, subobjects;
  dxabi_state state;
} dxabi_shader;

enum { DXABI_STRINGS_, DXABI_NUMBERS_, DXABI_NAMES_, DXABI_TYPES_, DXABI_FIELDS_, DXABI_STRUCTS_,
       DXABI_RESOURCES_, DXABI_ELEMENTS_, DXABI_DATA_TYPES_, DXABI_SPEC_CONSTANTS_,
       DXABI_ROOT_RANGES_, DXABI_ROOT_PARAMETERS_, DXABI_STATIC_SAMPLERS_, DXABI_ROOT_SIGNATURES_,
       DXABI_NODE_OUTPUTS_, DXABI_NODES_, DXABI_RAY_CALLS_, DXABI_FUNCTIONS_, DXABI_SUBOBJECTS_,
       DXABI_SHADERS_, DXABI_TABLE_COUNT_ };

/* The start of baked bytes, which hold any number of shaders. */
typedef DXABI_RECORD_ dxabi_archive {
  uint32_t magic_, version, size, table_count_;
  dxabi_list tables_[DXABI_TABLE_COUNT_];  /* here, first_ is an offset in bytes */
} dxabi_archive;

/* A member, or an element of one, at its place in a buffer. */
typedef struct dxabi_member {
  uint32_t offset;    /* from the start of the buffer, or of one element of a structured buffer */
  uint32_t size;
  uint32_t elements;  /* how many are left after the path's subscripts; 0 if it is not an array */
  uint32_t unused;    /* 1 if it is known that no code reads it */
  const dxabi_field *field;
  const dxabi_type *type;  /* as declared, with all of its dimensions */
} dxabi_member;

/* Where a root signature binds a resource. */
typedef struct dxabi_root_slot {
  uint32_t parameter;  /* the index for SetGraphicsRootDescriptorTable and its relatives */
  uint32_t type;       /* DXABI_PARAMETER_ */
  uint32_t offset;     /* in descriptors, from the start of a table */
} dxabi_root_slot;

/* ---- Private helpers ---- */

DXABI_INLINE_ const void *dxabi_offset_(const void *base, size_t offset) {
  return DXABI_CAST_(const char *, base) + offset;
}

DXABI_INLINE_ const dxabi_archive *dxabi_archive_of_(const dxabi_shader *shader) {
  const void *record = shader;
  const void *start = DXABI_CAST_(const char *, record) - shader->position_;
  return DXABI_CAST_(const dxabi_archive *, start);
}

#define DXABI_TABLE_(type, archive, table) \
  DXABI_CAST_(const type *, dxabi_offset_(archive, (archive)->tables_[table].first_))
#define DXABI_AT_(type, shader, table, list, i) \
  ((i) < (list).count ? DXABI_TABLE_(type, dxabi_archive_of_(shader), table) + (list).first_ + (i) : DXABI_NULL_)
#define DXABI_GET_(type, shader, table, id) \
  ((id) < dxabi_archive_of_(shader)->tables_[table].count ? DXABI_TABLE_(type, dxabi_archive_of_(shader), table) + (id) : DXABI_NULL_)

/* Every record that can be found by name starts like this. The records of one list are
 * also the buckets and links of its hash table. Both count from 1, and 0 ends a chain. */
typedef DXABI_RECORD_ dxabi_named_ { dxabi_string name; uint32_t bucket, next; } dxabi_named_;

/* Returns the first record whose name is the `length` bytes at `name`, from index `from` on. */
DXABI_INLINE_ const void *dxabi_lookup_(const dxabi_archive *archive, int table, size_t record_size,
                                        dxabi_list list, uint32_t from, const char *name, size_t length) {
  const char *strings = DXABI_TABLE_(char, archive, DXABI_STRINGS_);
  const void *records = dxabi_offset_(archive, archive->tables_[table].first_ + list.first_ * record_size);
  uint32_t hash = 2166136261u, previous = 0, link;
  size_t i;
  if (list.count == 0) return DXABI_NULL_;
  for (i = 0; i < length; i++) hash = (hash ^ DXABI_CAST_(unsigned char, name[i])) * 16777619u;
  link = DXABI_CAST_(const dxabi_named_ *, dxabi_offset_(records, hash % list.count * record_size))->bucket;
  while (link > previous && link <= list.count) {
    const dxabi_named_ *record = DXABI_CAST_(const dxabi_named_ *, dxabi_offset_(records, (link - 1) * record_size));
    const char *text = strings + record->name;
    for (i = 0; i < length && text[i] == name[i]; i++) {}
    if (i == length && text[i] == 0 && link > from) return record;
    previous = link;
    link = record->next;
  }
  return DXABI_NULL_;
}

#define DXABI_FIND_(type, shader, table, list, name)                                                  \
  ((shader) && (name) ? DXABI_CAST_(const type *, dxabi_lookup_(dxabi_archive_of_(shader), table,     \
                                    sizeof(type), (shader)->list, 0, name, strlen(name))) : DXABI_NULL_)

/* ---- Checking. Each record is visited once, so the time is linear in the size. ---- */

#define DXABI_EACH_(type, table) \
  for (const type *r = DXABI_TABLE_(type, a, table), *end = r + a->tables_[table].count; r != end; r++)
#define DXABI_BAD_INDEX_(index, table) ((index) >= a->tables_[table].count)
#define DXABI_BAD_TEXT_(text) DXABI_BAD_INDEX_(text, DXABI_STRINGS_)
/* Adding 1 turns DXABI_NONE into 0. */
#define DXABI_BAD_ID_(id, table) ((id) + 1u > a->tables_[table].count)
#define DXABI_BAD_LIST_(list, table) (DXABI_CAST_(uint64_t, (list).first_) + (list).count > a->tables_[table].count)

DXABI_INLINE_ int dxabi_tables_ok_(const dxabi_archive *a) {
  static const uint8_t sizes[DXABI_TABLE_COUNT_] = {
      1, 4, 4, sizeof(dxabi_type), sizeof(dxabi_field), sizeof(dxabi_struct), sizeof(dxabi_resource),
      sizeof(dxabi_element), sizeof(dxabi_data_type), sizeof(dxabi_spec_constant),
      sizeof(dxabi_root_range), sizeof(dxabi_root_parameter), sizeof(dxabi_static_sampler),
      sizeof(dxabi_root_signature), sizeof(dxabi_node_output), sizeof(dxabi_node),
      sizeof(dxabi_ray_call), sizeof(dxabi_function), sizeof(dxabi_subobject), sizeof(dxabi_shader)};
  uint32_t text_size = a->tables_[DXABI_STRINGS_].count;
  for (int i = 0; i < DXABI_TABLE_COUNT_; i++) {
    dxabi_list table = a->tables_[i];
    if (table.first_ % 4 != 0 || table.first_ + DXABI_CAST_(uint64_t, table.count) * sizes[i] > a->size) return 0;
  }
  return text_size != 0 && DXABI_TABLE_(char, a, DXABI_STRINGS_)[text_size - 1] == 0;
}

DXABI_INLINE_ int dxabi_references_ok_(const dxabi_archive *a) {
  uint32_t position = a->tables_[DXABI_SHADERS_].first_;
  DXABI_EACH_(dxabi_word_, DXABI_NAMES_)
    if (DXABI_BAD_TEXT_(*r)) return 0;
  DXABI_EACH_(dxabi_type, DXABI_TYPES_)
    if (DXABI_BAD_LIST_(r->dims, DXABI_NUMBERS_) || r->dims.count > 32 || DXABI_BAD_ID_(r->structure, DXABI_STRUCTS_)) return 0;
  DXABI_EACH_(dxabi_field, DXABI_FIELDS_)
    if (DXABI_BAD_TEXT_(r->name) || DXABI_BAD_INDEX_(r->type, DXABI_TYPES_)) return 0;
  DXABI_EACH_(dxabi_struct, DXABI_STRUCTS_)
    if (DXABI_BAD_TEXT_(r->name) || DXABI_BAD_LIST_(r->fields, DXABI_FIELDS_)) return 0;
  DXABI_EACH_(dxabi_resource, DXABI_RESOURCES_)
    if (DXABI_BAD_TEXT_(r->name) || DXABI_BAD_ID_(r->fields, DXABI_STRUCTS_) || DXABI_BAD_ID_(r->element, DXABI_TYPES_)) return 0;
  DXABI_EACH_(dxabi_element, DXABI_ELEMENTS_)
    if (DXABI_BAD_TEXT_(r->semantic)) return 0;
  DXABI_EACH_(dxabi_data_type, DXABI_DATA_TYPES_)
    if (DXABI_BAD_TEXT_(r->name) || DXABI_BAD_INDEX_(r->type, DXABI_TYPES_)) return 0;
  DXABI_EACH_(dxabi_spec_constant, DXABI_SPEC_CONSTANTS_)
    if (DXABI_BAD_TEXT_(r->name)) return 0;
  DXABI_EACH_(dxabi_root_parameter, DXABI_ROOT_PARAMETERS_)
    if (DXABI_BAD_LIST_(r->ranges, DXABI_ROOT_RANGES_)) return 0;
  DXABI_EACH_(dxabi_root_signature, DXABI_ROOT_SIGNATURES_)
    if (DXABI_BAD_LIST_(r->parameters, DXABI_ROOT_PARAMETERS_) || DXABI_BAD_LIST_(r->samplers, DXABI_STATIC_SAMPLERS_)) return 0;
  DXABI_EACH_(dxabi_node_output, DXABI_NODE_OUTPUTS_)
    if (DXABI_BAD_TEXT_(r->name) || DXABI_BAD_ID_(r->record.type, DXABI_TYPES_)) return 0;
  DXABI_EACH_(dxabi_node, DXABI_NODES_)
    if (DXABI_BAD_TEXT_(r->name) || DXABI_BAD_TEXT_(r->share_input_name) ||
        DXABI_BAD_ID_(r->input.type, DXABI_TYPES_) || DXABI_BAD_LIST_(r->outputs, DXABI_NODE_OUTPUTS_)) return 0;
  DXABI_EACH_(dxabi_ray_call, DXABI_RAY_CALLS_)
    if (DXABI_BAD_ID_(r->type, DXABI_TYPES_)) return 0;
  DXABI_EACH_(dxabi_function, DXABI_FUNCTIONS_)
    if (DXABI_BAD_TEXT_(r->name) || DXABI_BAD_TEXT_(r->mangled_name) || DXABI_BAD_ID_(r->attributes, DXABI_TYPES_) ||
        DXABI_BAD_LIST_(r->resources, DXABI_NUMBERS_) || DXABI_BAD_LIST_(r->dependencies, DXABI_NAMES_) ||
        DXABI_BAD_LIST_(r->callees, DXABI_NUMBERS_) || DXABI_BAD_LIST_(r->calls, DXABI_RAY_CALLS_) ||
        DXABI_BAD_ID_(r->node_, DXABI_NODES_) || DXABI_BAD_ID_(r->state.payload, DXABI_TYPES_)) return 0;
  DXABI_EACH_(dxabi_subobject, DXABI_SUBOBJECTS_)
    if (DXABI_BAD_TEXT_(r->name) || DXABI_BAD_ID_(r->root_signature, DXABI_ROOT_SIGNATURES_) ||
        DXABI_BAD_TEXT_(r->subobject) || DXABI_BAD_LIST_(r->exports, DXABI_NAMES_) || DXABI_BAD_TEXT_(r->any_hit) ||
        DXABI_BAD_TEXT_(r->closest_hit) || DXABI_BAD_TEXT_(r->intersection)) return 0;
  DXABI_EACH_(dxabi_shader, DXABI_SHADERS_) {
    if (r->position_ != position || DXABI_BAD_TEXT_(r->name) || DXABI_BAD_TEXT_(r->file) ||
        DXABI_BAD_TEXT_(r->arguments) || DXABI_BAD_TEXT_(r->entry) ||
        DXABI_BAD_ID_(r->root_signature, DXABI_ROOT_SIGNATURES_) || DXABI_BAD_LIST_(r->inputs, DXABI_ELEMENTS_) ||
        DXABI_BAD_LIST_(r->outputs, DXABI_ELEMENTS_) || DXABI_BAD_LIST_(r->patch_constants, DXABI_ELEMENTS_) ||
        DXABI_BAD_LIST_(r->resources, DXABI_RESOURCES_) || DXABI_BAD_LIST_(r->data_types, DXABI_DATA_TYPES_) ||
        DXABI_BAD_LIST_(r->spec_constants, DXABI_SPEC_CONSTANTS_) || DXABI_BAD_LIST_(r->functions, DXABI_FUNCTIONS_) ||
        DXABI_BAD_LIST_(r->subobjects, DXABI_SUBOBJECTS_) || DXABI_BAD_ID_(r->state.payload, DXABI_TYPES_)) return 0;
    position += DXABI_CAST_(uint32_t, sizeof *r);
  }
  return 1;
}

/* No struct contains itself, so a recursive walk ends. */
DXABI_INLINE_ int dxabi_nesting_ok_(const dxabi_archive *a) {
  const dxabi_struct *structs = DXABI_TABLE_(dxabi_struct, a, DXABI_STRUCTS_);
  const dxabi_field *fields = DXABI_TABLE_(dxabi_field, a, DXABI_FIELDS_);
  const dxabi_type *types = DXABI_TABLE_(dxabi_type, a, DXABI_TYPES_);
  uint32_t next = 0;
  DXABI_EACH_(dxabi_struct, DXABI_STRUCTS_) {
    if (r->depth < 1 || r->depth > 129 || r->fields.first_ != next) return 0;
    for (; next != r->fields.first_ + r->fields.count; next++) {
      dxabi_struct_id inner = types[fields[next].type].structure;
      if (inner != DXABI_NONE && structs[inner].depth >= r->depth) return 0;
    }
  }
  return 1;
}

DXABI_INLINE_ uint32_t dxabi_read32_(const void *bytes, size_t offset) {
  uint32_t value;
  memcpy(&value, dxabi_offset_(bytes, offset), sizeof value);
  return value;
}

/* Narrows a shader container to its private data, where `dxabi bake --embed` writes. */
DXABI_INLINE_ int dxabi_private_part_(const void **bytes, size_t *size) {
  size_t count = *size < 32 ? 0 : dxabi_read32_(*bytes, 28);
  for (size_t i = 0; i < count && i < (*size - 32) / 4; i++) {
    size_t part = dxabi_read32_(*bytes, 32 + 4 * i), part_size;
    if (part > *size - 8 || memcmp(dxabi_offset_(*bytes, part), "PRIV", 4) != 0) continue;
    part_size = dxabi_read32_(*bytes, part + 4);
    if (part_size > *size - 8 - part) return 0;
    /* Up to three zero bytes align what follows. */
    for (part += 8; part % 4 != 0 && part_size != 0; part++) part_size--;
    *bytes = dxabi_offset_(*bytes, part);
    *size = part_size;
    return 1;
  }
  return 0;
}

DXABI_INLINE_ const char *dxabi_verify_(const void *bytes, size_t size, const dxabi_archive **archive) {
  const dxabi_archive *a;
  uintptr_t address;
  *archive = DXABI_NULL_;
  if (bytes && size >= 4 && memcmp(bytes, "DXBC", 4) == 0 && !dxabi_private_part_(&bytes, &size))
    return "the container has no baked interface; add one with dxabi bake --embed";
  if (!bytes || size < 8 || dxabi_read32_(bytes, 0) != 0x42415844u /* "DXAB" */)
    return "this is not a baked shader";
  if (dxabi_read32_(bytes, 4) != DXABI_FORMAT_VERSION) return "the baked shader needs a newer dxabi.h";
  memcpy(&address, &bytes, sizeof address);
  if (address % 4 != 0) return "the baked shader is not at an address that is a multiple of 4";
  a = DXABI_CAST_(const dxabi_archive *, bytes);
  if (size < sizeof *a || a->size > size) return "the baked shader is truncated";
  if (a->table_count_ < DXABI_TABLE_COUNT_ || 16 + 8 * DXABI_CAST_(uint64_t, a->table_count_) > a->size ||
      !dxabi_tables_ok_(a) || !dxabi_references_ok_(a) || !dxabi_nesting_ok_(a))
    return "the baked shader is corrupt";
  *archive = a;
  return DXABI_NULL_;
}

/* ---- Opening ---- */

/* Checks baked bytes that hold any number of shaders. The address must be a multiple of 4. */
DXABI_INLINE_ const dxabi_archive *dxabi_open_archive(const void *bytes, size_t size) {
  const dxabi_archive *archive;
  dxabi_verify_(bytes, size, &archive);
  return archive;
}

DXABI_INLINE_ uint32_t dxabi_shader_count(const dxabi_archive *archive) {
  return archive ? archive->tables_[DXABI_SHADERS_].count : 0;
}

DXABI_INLINE_ const dxabi_shader *dxabi_shader_at(const dxabi_archive *archive, uint32_t i) {
  return i < dxabi_shader_count(archive) ? DXABI_TABLE_(dxabi_shader, archive, DXABI_SHADERS_) + i : DXABI_NULL_;
}

DXABI_INLINE_ const dxabi_shader *dxabi_find_shader(const dxabi_archive *archive, const char *name) {
  dxabi_list all = {0, dxabi_shader_count(archive)};
  if (!archive || !name) return DXABI_NULL_;
  return DXABI_CAST_(const dxabi_shader *, dxabi_lookup_(archive, DXABI_SHADERS_, sizeof(dxabi_shader), all, 0, name, strlen(name)));
}

/* Checks one baked shader, or a container with one embedded. After that, no function here
 * can read outside the bytes. The address must be a multiple of 4. */
DXABI_INLINE_ const dxabi_shader *dxabi_open(const void *bytes, size_t size) {
  const dxabi_archive *archive = dxabi_open_archive(bytes, size);
  return dxabi_shader_count(archive) == 1 ? dxabi_shader_at(archive, 0) : DXABI_NULL_;
}

/* Says why dxabi_open refuses the bytes, or returns NULL if it accepts them. */
DXABI_INLINE_ const char *dxabi_open_error(const void *bytes, size_t size) {
  const dxabi_archive *archive;
  const char *error = dxabi_verify_(bytes, size, &archive);
  return error || dxabi_shader_count(archive) == 1 ? error : "this is an archive; use dxabi_open_archive";
}

/* ---- Following a reference. DXABI_NONE gives NULL. ---- */

DXABI_INLINE_ uint64_t dxabi_u64(dxabi_wide value) { return DXABI_CAST_(uint64_t, value.high) << 32 | value.low; }

DXABI_INLINE_ const char *dxabi_text(const dxabi_shader *shader, dxabi_string text) {
  return DXABI_GET_(char, shader, DXABI_STRINGS_, text);
}
DXABI_INLINE_ const dxabi_type *dxabi_get_type(const dxabi_shader *shader, dxabi_type_id id) {
  return DXABI_GET_(dxabi_type, shader, DXABI_TYPES_, id);
}
DXABI_INLINE_ const dxabi_struct *dxabi_get_struct(const dxabi_shader *shader, dxabi_struct_id id) {
  return DXABI_GET_(dxabi_struct, shader, DXABI_STRUCTS_, id);
}
DXABI_INLINE_ const dxabi_root_signature *dxabi_get_root_signature(const dxabi_shader *shader, uint32_t id) {
  return DXABI_GET_(dxabi_root_signature, shader, DXABI_ROOT_SIGNATURES_, id);
}
DXABI_INLINE_ const dxabi_node *dxabi_get_node(const dxabi_shader *shader, const dxabi_function *function) {
  return function ? DXABI_GET_(dxabi_node, shader, DXABI_NODES_, function->node_) : DXABI_NULL_;
}

/* ---- Lists. An index past the end gives NULL, or 0 for a dimension. ---- */

DXABI_INLINE_ const dxabi_resource *dxabi_resource_at(const dxabi_shader *shader, uint32_t i) {
  return DXABI_AT_(dxabi_resource, shader, DXABI_RESOURCES_, shader->resources, i);
}
DXABI_INLINE_ const dxabi_element *dxabi_input_at(const dxabi_shader *shader, uint32_t i) {
  return DXABI_AT_(dxabi_element, shader, DXABI_ELEMENTS_, shader->inputs, i);
}
DXABI_INLINE_ const dxabi_element *dxabi_output_at(const dxabi_shader *shader, uint32_t i) {
  return DXABI_AT_(dxabi_element, shader, DXABI_ELEMENTS_, shader->outputs, i);
}
DXABI_INLINE_ const dxabi_element *dxabi_patch_constant_at(const dxabi_shader *shader, uint32_t i) {
  return DXABI_AT_(dxabi_element, shader, DXABI_ELEMENTS_, shader->patch_constants, i);
}
DXABI_INLINE_ const dxabi_data_type *dxabi_data_type_at(const dxabi_shader *shader, uint32_t i) {
  return DXABI_AT_(dxabi_data_type, shader, DXABI_DATA_TYPES_, shader->data_types, i);
}
DXABI_INLINE_ const dxabi_spec_constant *dxabi_spec_constant_at(const dxabi_shader *shader, uint32_t i) {
  return DXABI_AT_(dxabi_spec_constant, shader, DXABI_SPEC_CONSTANTS_, shader->spec_constants, i);
}
DXABI_INLINE_ const dxabi_function *dxabi_function_at(const dxabi_shader *shader, uint32_t i) {
  return DXABI_AT_(dxabi_function, shader, DXABI_FUNCTIONS_, shader->functions, i);
}
DXABI_INLINE_ const dxabi_subobject *dxabi_subobject_at(const dxabi_shader *shader, uint32_t i) {
  return DXABI_AT_(dxabi_subobject, shader, DXABI_SUBOBJECTS_, shader->subobjects, i);
}
DXABI_INLINE_ const dxabi_field *dxabi_field_at(const dxabi_shader *shader, const dxabi_struct *structure, uint32_t i) {
  return structure ? DXABI_AT_(dxabi_field, shader, DXABI_FIELDS_, structure->fields, i) : DXABI_NULL_;
}
DXABI_INLINE_ uint32_t dxabi_dim_at(const dxabi_shader *shader, const dxabi_type *type, uint32_t i) {
  const dxabi_word_ *dim = type ? DXABI_AT_(dxabi_word_, shader, DXABI_NUMBERS_, type->dims, i) : DXABI_NULL_;
  return dim ? *dim : 0;
}
DXABI_INLINE_ const dxabi_root_parameter *dxabi_root_parameter_at(const dxabi_shader *shader, const dxabi_root_signature *root, uint32_t i) {
  return root ? DXABI_AT_(dxabi_root_parameter, shader, DXABI_ROOT_PARAMETERS_, root->parameters, i) : DXABI_NULL_;
}
DXABI_INLINE_ const dxabi_static_sampler *dxabi_static_sampler_at(const dxabi_shader *shader, const dxabi_root_signature *root, uint32_t i) {
  return root ? DXABI_AT_(dxabi_static_sampler, shader, DXABI_STATIC_SAMPLERS_, root->samplers, i) : DXABI_NULL_;
}
DXABI_INLINE_ const dxabi_root_range *dxabi_root_range_at(const dxabi_shader *shader, const dxabi_root_parameter *table, uint32_t i) {
  return table ? DXABI_AT_(dxabi_root_range, shader, DXABI_ROOT_RANGES_, table->ranges, i) : DXABI_NULL_;
}
DXABI_INLINE_ const dxabi_node_output *dxabi_node_output_at(const dxabi_shader *shader, const dxabi_node *node, uint32_t i) {
  return node ? DXABI_AT_(dxabi_node_output, shader, DXABI_NODE_OUTPUTS_, node->outputs, i) : DXABI_NULL_;
}
DXABI_INLINE_ const dxabi_resource *dxabi_function_resource_at(const dxabi_shader *shader, const dxabi_function *function, uint32_t i) {
  const dxabi_word_ *index = function ? DXABI_AT_(dxabi_word_, shader, DXABI_NUMBERS_, function->resources, i) : DXABI_NULL_;
  return index ? dxabi_resource_at(shader, *index) : DXABI_NULL_;
}
DXABI_INLINE_ const dxabi_function *dxabi_callee_at(const dxabi_shader *shader, const dxabi_function *function, uint32_t i) {
  const dxabi_word_ *index = function ? DXABI_AT_(dxabi_word_, shader, DXABI_NUMBERS_, function->callees, i) : DXABI_NULL_;
  return index ? dxabi_function_at(shader, *index) : DXABI_NULL_;
}
DXABI_INLINE_ const dxabi_ray_call *dxabi_ray_call_at(const dxabi_shader *shader, const dxabi_function *function, uint32_t i) {
  return function ? DXABI_AT_(dxabi_ray_call, shader, DXABI_RAY_CALLS_, function->calls, i) : DXABI_NULL_;
}
DXABI_INLINE_ const char *dxabi_dependency_at(const dxabi_shader *shader, const dxabi_function *function, uint32_t i) {
  const dxabi_word_ *name = function ? DXABI_AT_(dxabi_word_, shader, DXABI_NAMES_, function->dependencies, i) : DXABI_NULL_;
  return name ? dxabi_text(shader, *name) : DXABI_NULL_;
}
DXABI_INLINE_ const char *dxabi_export_at(const dxabi_shader *shader, const dxabi_subobject *association, uint32_t i) {
  const dxabi_word_ *name = association ? DXABI_AT_(dxabi_word_, shader, DXABI_NAMES_, association->exports, i) : DXABI_NULL_;
  return name ? dxabi_text(shader, *name) : DXABI_NULL_;
}

/* ---- Lookups by name. Each uses a hash table, and gives the first with that name. ---- */

DXABI_INLINE_ const dxabi_resource *dxabi_find_resource(const dxabi_shader *shader, const char *name) {
  return DXABI_FIND_(dxabi_resource, shader, DXABI_RESOURCES_, resources, name);
}
DXABI_INLINE_ const dxabi_data_type *dxabi_find_data_type(const dxabi_shader *shader, const char *name) {
  return DXABI_FIND_(dxabi_data_type, shader, DXABI_DATA_TYPES_, data_types, name);
}
DXABI_INLINE_ const dxabi_spec_constant *dxabi_find_spec_constant(const dxabi_shader *shader, const char *name) {
  return DXABI_FIND_(dxabi_spec_constant, shader, DXABI_SPEC_CONSTANTS_, spec_constants, name);
}
DXABI_INLINE_ const dxabi_function *dxabi_find_function(const dxabi_shader *shader, const char *name) {
  return DXABI_FIND_(dxabi_function, shader, DXABI_FUNCTIONS_, functions, name);
}
DXABI_INLINE_ const dxabi_subobject *dxabi_find_subobject(const dxabi_shader *shader, const char *name) {
  return DXABI_FIND_(dxabi_subobject, shader, DXABI_SUBOBJECTS_, subobjects, name);
}

/* ---- Members ---- */

DXABI_INLINE_ void dxabi_enter_field_(const dxabi_archive *archive, const dxabi_field *field, dxabi_member *member) {
  member->field = field;
  member->type = DXABI_TABLE_(dxabi_type, archive, DXABI_TYPES_) + field->type;
  member->offset += field->offset;
  member->size = member->type->size;
  member->elements = member->type->elements;
  member->unused |= field->flags & 1u; /* DXABI_FIELD_UNUSED */
}

/* Looks among a struct's own members first, because they hide those of its base class. */
DXABI_INLINE_ int dxabi_enter_name_(const dxabi_shader *shader, const dxabi_struct *structure,
                                    const char *name, size_t length, dxabi_member *member) {
  const dxabi_archive *archive = dxabi_archive_of_(shader);
  while (structure && structure->fields.count != 0 && length != 0) {
    const dxabi_field *first = DXABI_TABLE_(dxabi_field, archive, DXABI_FIELDS_) + structure->fields.first_;
    uint32_t bases = first->flags & DXABI_FIELD_BASE ? 1 : 0;
    const void *found = dxabi_lookup_(archive, DXABI_FIELDS_, sizeof *first, structure->fields, bases, name, length);
    if (!found && !bases) return 0;
    dxabi_enter_field_(archive, found ? DXABI_CAST_(const dxabi_field *, found) : first, member);
    if (found) return 1;
    structure = dxabi_get_struct(shader, member->type->structure);
  }
  return 0;
}

/* Reads a subscript such as [2] for dimension `dim`, and returns what follows it or NULL. */
DXABI_INLINE_ const char *dxabi_enter_element_(const dxabi_shader *shader, const char *text, uint32_t dim, dxabi_member *member) {
  const dxabi_type *type = member->type;
  const char *digits = ++text;
  uint64_t index = 0, inner = 1;
  for (; *text >= '0' && *text <= '9' && index <= DXABI_NONE; text++) index = index * 10 + DXABI_CAST_(unsigned, *text - '0');
  if (text == digits || *text != ']' || index >= dxabi_dim_at(shader, type, dim)) return DXABI_NULL_;
  for (uint32_t i = dim + 1; i < type->dims.count; i++) inner *= dxabi_dim_at(shader, type, i);
  member->offset += DXABI_CAST_(uint32_t, index * inner * type->stride);
  member->size -= DXABI_CAST_(uint32_t, (member->elements - inner) * type->stride);
  member->elements = dim + 1 < type->dims.count ? DXABI_CAST_(uint32_t, inner) : 0;
  return text + 1;
}

/* Finds a member of a struct by a path such as "lights[2].color". The offset counts from the
 * start of the struct. It returns 1 and fills *member, or else returns 0 and clears it. */
DXABI_INLINE_ int dxabi_find_in_struct(const dxabi_shader *shader, const dxabi_struct *structure,
                                       const char *path, dxabi_member *member) {
  dxabi_member found = {0, 0, 0, 0, DXABI_NULL_, DXABI_NULL_};
  *member = found;
  while (shader && path) {
    size_t length = 0;
    uint32_t dim = 0;
    while (path[length] != 0 && path[length] != '.' && path[length] != '[') length++;
    if (!dxabi_enter_name_(shader, structure, path, length, &found)) return 0;
    for (path += length; *path == '['; dim++) {
      path = dxabi_enter_element_(shader, path, dim, &found);
      if (!path) return 0;
    }
    if (*path == 0) {
      *member = found;
      return 1;
    }
    if (*path++ != '.' || dim != found.type->dims.count) return 0;
    structure = dxabi_get_struct(shader, found.type->structure);
  }
  return 0;
}

/* Gives the members of a constant buffer, or those of T for a ConstantBuffer<T> or a
 * StructuredBuffer<T>. A resource that has no members gives NULL. */
DXABI_INLINE_ const dxabi_struct *dxabi_members(const dxabi_shader *shader, const dxabi_resource *resource) {
  const dxabi_struct *fields;
  const dxabi_type *type;
  if (!resource) return DXABI_NULL_;
  fields = dxabi_get_struct(shader, resource->fields);
  type = dxabi_get_type(shader, resource->element);
  if (resource->kind == DXABI_KIND_STRUCTURED_BUFFER && type && type->structure != DXABI_NONE)
    return dxabi_get_struct(shader, type->structure);
  if (fields && fields->fields.count == 1) {
    const dxabi_field *only = dxabi_field_at(shader, fields, 0);
    type = dxabi_get_type(shader, only->type);
    if (only->name == resource->name && only->offset == 0 && type->structure != DXABI_NONE && type->dims.count == 0)
      return dxabi_get_struct(shader, type->structure);
  }
  return fields;
}

/* This is dxabi_find_in_struct for the members of a buffer. For `ConstantBuffer<T> x`, the
 * path may also begin with "x.", as it does in HLSL. */
DXABI_INLINE_ int dxabi_find_member(const dxabi_shader *shader, const dxabi_resource *resource,
                                    const char *path, dxabi_member *member) {
  const dxabi_struct *members = shader ? dxabi_members(shader, resource) : DXABI_NULL_;
  const dxabi_struct *outer = members ? dxabi_get_struct(shader, resource->fields) : DXABI_NULL_;
  if (!dxabi_find_in_struct(shader, members, path, member))
    return outer != members && dxabi_find_in_struct(shader, outer, path, member);
  if (outer && outer != members && outer->fields.count == 1)
    member->unused |= dxabi_field_at(shader, outer, 0)->flags & 1u; /* the mark on x stands for all of T */
  return 1;
}

/* Gives the offset of the VkPushConstantRange that a block of push constants needs. The range
 * ends at resource->size. It does not start at 0 if the first member is placed later. */
DXABI_INLINE_ uint32_t dxabi_push_constant_offset(const dxabi_shader *shader, const dxabi_resource *resource) {
  const dxabi_struct *members = dxabi_members(shader, resource);
  const dxabi_field *field;
  uint32_t offset = resource ? resource->size : 0;
  for (uint32_t i = 0; (field = dxabi_field_at(shader, members, i)) != DXABI_NULL_; i++)
    if (field->offset < offset) offset = field->offset & ~3u;
  return offset;
}

/* Gives the size of a DXABI_SCALAR_ in a buffer. A bool takes 4 bytes. */
DXABI_INLINE_ uint32_t dxabi_scalar_size(uint32_t scalar) {
  static const uint8_t sizes[] = {0, 4, 2, 2, 4, 4, 8, 8, 2, 4, 8, 4, 4, 4, 4, 4, 1, 1};
  return scalar < sizeof sizes ? sizes[scalar] : 0;
}

/* Copies tightly packed values into a member of a buffer, and steps over the padding between
 * array elements and between a matrix's vectors. Give a matrix in the order of its storage.
 * It returns 0 and writes nothing if `values_size` is not the size of the whole member without
 * padding, if the member does not fit in the buffer, or for a struct or a bitfield. */
DXABI_INLINE_ int dxabi_set(void *buffer, size_t buffer_size, const dxabi_member *member, const void *values, size_t values_size) {
  const dxabi_type *type = member->type;
  const char *from = DXABI_CAST_(const char *, values);
  uint64_t elements = member->elements ? member->elements : 1, vectors = 1, length, last;
  if (!type || member->field->bit_width != 0) return 0;
  length = type->columns ? type->columns : 1;
  if (type->rows != 0) {
    vectors = type->major == DXABI_MAJOR_ROW ? type->rows : length;
    length = type->major == DXABI_MAJOR_ROW ? length : type->rows;
  }
  length *= dxabi_scalar_size(type->scalar);
  last = (elements - 1) * type->stride;
  if (length == 0 || values_size % (vectors * length) != 0 || values_size / (vectors * length) != elements ||
      last > buffer_size || member->offset + (vectors - 1) * type->matrix_stride + length > buffer_size - last)
    return 0;
  for (uint64_t element = 0; element < elements; element++)
    for (uint64_t vector = 0; vector < vectors; vector++, from += length)
      memcpy(DXABI_CAST_(char *, buffer) + (member->offset + element * type->stride + vector * type->matrix_stride),
             from, DXABI_CAST_(uint32_t, length));
  return 1;
}

/* ---- Root signatures ---- */

/* Finds the root parameter that binds the first register of a resource for a DXABI_STAGE_.
 * `root` belongs to `owner`; the resource may be that of another shader. A sampler that the
 * root signature defines itself has no parameter, and gives 0. */
DXABI_INLINE_ int dxabi_find_root_slot(const dxabi_shader *owner, const dxabi_root_signature *root,
                                       const dxabi_resource *resource, uint32_t stage, dxabi_root_slot *slot) {
  /* These are indexed by D3D12_SHADER_VISIBILITY and by DXABI_PARAMETER_. */
  static const uint8_t stages[] = {DXABI_STAGE_NONE, DXABI_STAGE_VERTEX, DXABI_STAGE_HULL, DXABI_STAGE_DOMAIN,
                                   DXABI_STAGE_GEOMETRY, DXABI_STAGE_PIXEL, DXABI_STAGE_AMPLIFICATION, DXABI_STAGE_MESH};
  static const uint8_t classes[] = {0, DXABI_CLASS_CBV, DXABI_CLASS_CBV, DXABI_CLASS_SRV, DXABI_CLASS_UAV};
  if (!owner || !root || !resource || resource->reg == DXABI_NONE) return 0;
  for (uint32_t i = 0; i < root->parameters.count; i++) {
    const dxabi_root_parameter *parameter = dxabi_root_parameter_at(owner, root, i);
    uint32_t next = 0;
    if (parameter->visibility != 0 && (parameter->visibility >= sizeof stages || stages[parameter->visibility] != stage)) continue;
    slot->parameter = i;
    slot->type = parameter->type;
    slot->offset = 0;
    if (parameter->type != DXABI_PARAMETER_TABLE && parameter->type < sizeof classes &&
        classes[parameter->type] == resource->register_class && parameter->space == resource->space && parameter->reg == resource->reg)
      return 1;
    for (uint32_t j = 0; j < parameter->ranges.count; j++) {
      const dxabi_root_range *range = dxabi_root_range_at(owner, parameter, j);
      uint32_t start = range->offset == DXABI_NONE ? next : range->offset;
      if (range->register_class == resource->register_class && range->space == resource->space &&
          resource->reg >= range->reg && resource->reg - range->reg < range->count) {
        slot->offset = start + (resource->reg - range->reg);
        return 1;
      }
      next = start + range->count;
    }
  }
  return 0;
}

/* ---- The library ----
 *
 * These functions are in libdxabi, which is for editors and hot reload. Any thread may call them
 * at any time. They keep no pointer that you pass, and never touch the disk. Each result belongs
 * to you, with all that it points to, until you pass it to dxabi_free. It is never NULL. */

/* Gives the contents of an included file, and returns 0 if there is no such file. The path has
 * forward slashes. It is called on the calling thread, and must not throw or longjmp. The
 * contents are copied before it is called again, and before the call that caused it returns. */
typedef int (*dxabi_include_fn)(void *user, const char *path, const void **data, size_t *size);

/* A container, a SPIR-V module, a baked shader or HLSL source. Zero the members that you don't use. */
typedef struct dxabi_input {
  const char *name;         /* UTF-8, for messages; a source's includes are looked for beside it */
  const void *data;
  size_t size;
  const char *const *args;  /* for source: the arguments of dxc, such as "-T", "ps_6_6" */
  size_t arg_count;
  dxabi_include_fn include;
  void *user;
} dxabi_input;

enum { DXABI_SEVERITY_NOTE, DXABI_SEVERITY_WARNING, DXABI_SEVERITY_ERROR };

/* A problem or a change. No string is NULL. */
typedef struct dxabi_finding {
  const char *code, *message, *file;
  uint32_t line, column;  /* from 1; 0 if there is no position */
  uint32_t severity;      /* DXABI_SEVERITY_; a change that breaks the host is an error */
} dxabi_finding;

enum {
  DXABI_STATUS_OK,
  DXABI_STATUS_REFUSED,    /* a check found an error, or a change breaks the host */
  DXABI_STATUS_BAD_INPUT,  /* an input could not be read, and the findings say why */
  DXABI_STATUS_INTERNAL    /* a bug in dxabi; the library is still usable */
};

typedef struct dxabi_result {
  uint32_t status;             /* DXABI_STATUS_ */
  const char *text;            /* all findings as text for a log; it may be empty */
  const dxabi_finding *findings;
  size_t finding_count;
  const dxabi_shader *shader;  /* from dxabi_reflect, already open; otherwise NULL */
  const void *baked;           /* the bytes that hold it, to save or to pass to dxabi_diff */
  size_t baked_size;
} dxabi_result;

/* The flag for dxabi_check that says the inputs are one pipeline or one ray-tracing state object. */
#define DXABI_CHECK_PIPELINE 0x1u

#ifndef DXABI_API
#define DXABI_API
#endif

/* Reads a shader's interface into the baked form. */
DXABI_API dxabi_result *dxabi_reflect(const dxabi_input *input);
/* Checks shaders as `dxabi check` does. The root signature may be NULL, text or a container.
 * The inputs share one set of files: inputs of one name must have the same contents, and each
 * input's callback is asked in turn for an include. */
DXABI_API dxabi_result *dxabi_check(const dxabi_input *inputs, size_t count, const dxabi_input *root_signature, uint32_t flags);
/* Compares two builds of a shader as `dxabi diff` does. */
DXABI_API dxabi_result *dxabi_diff(const dxabi_input *before, const dxabi_input *after);
/* Frees a result, on any thread. NULL is allowed. */
DXABI_API void dxabi_free(dxabi_result *result);
/* Gives the library's version. The text is never freed. */
DXABI_API const char *dxabi_version(void);

/* A language that cannot include this header calls these, which are the functions above
 * without "lib_" in their names. */
DXABI_API const dxabi_shader *dxabi_lib_open(const void *bytes, size_t size);
DXABI_API const dxabi_archive *dxabi_lib_open_archive(const void *bytes, size_t size);
DXABI_API const dxabi_shader *dxabi_lib_find_shader(const dxabi_archive *archive, const char *name);
DXABI_API const char *dxabi_lib_text(const dxabi_shader *shader, dxabi_string text);
DXABI_API const dxabi_resource *dxabi_lib_resource_at(const dxabi_shader *shader, uint32_t i);
DXABI_API const dxabi_resource *dxabi_lib_find_resource(const dxabi_shader *shader, const char *name);
DXABI_API int dxabi_lib_find_member(const dxabi_shader *shader, const dxabi_resource *resource, const char *path, dxabi_member *member);
DXABI_API int dxabi_lib_set(void *buffer, size_t buffer_size, const dxabi_member *member, const void *values, size_t values_size);

#ifdef __cplusplus
}
#endif

#endif
