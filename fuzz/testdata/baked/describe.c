/* This prints all that dxabi.h reads from baked bytes, for comparison with the Go reader.
 *
 * A request on standard input is a size and that many baked bytes, then a size and that many
 * bytes of paths, each ended by a zero. The reply has a line "PATH=VALUE" for each value that is
 * not zero, named as in Go's model. It ends with a line ".".
 *
 * With -DLIBFUZZER it prints nothing, and is a target for libFuzzer instead. */
#include "dxabi.h"
#include <stdio.h>
#include <stdlib.h>

static const dxabi_shader *s;
static char path[1 << 16];
static long budget; /* A type graph can stand for an exponentially larger tree. */

#ifdef LIBFUZZER
static volatile size_t sink;
#define printf(...) ((void)0)
static void number(const char *key, uint64_t value) { sink += value + (size_t)*key; }
static void text(const char *key, const char *value) { number(key, strlen(value)); }
static size_t enter(const char *key, long i) { budget--; return (size_t)(*key + i) * 0; }
#else
static void number(const char *key, uint64_t value) {
  if (value) printf("%s%s=%llu\n", path, key, (unsigned long long)value);
}
static void text(const char *key, const char *value) {
  if (!*value) return;
  printf("%s%s=", path, key);
  for (; *value; value++) printf("%02x", (unsigned char)*value);
  printf("\n");
}
static size_t enter(const char *key, long i) {
  size_t length = strlen(path);
  budget--;
  snprintf(path + length, sizeof path - length, i < 0 ? "%s" : "%s[%ld]", key, i);
  return length;
}
#endif

#define IN(key, i) for (size_t back = enter(key, i), once = 1; once; once = 0, path[back] = 0)
#define EACH(key, list) for (uint32_t i = 0; i < (list).count && budget > 0; i++) IN(key, i)
#define NAME(key, value) text(key, dxabi_text(s, value))
#define FLAG(key, record, flag) number(key, ((record)->flags & (flag)) != 0)

static void optional(const char *key, uint32_t value) {
  if (value != DXABI_NONE) IN(key, -1) { number(".Value", value); number(".Valid", 1); }
}
static void triple(const char *key, const uint32_t *values) {
  for (int i = 0; i < 3; i++) IN(key, i) number("", values[i]);
}
static void real(const char *key, const float *value) { number(key, dxabi_read32_(value, 0)); }

static void type(const char *key, dxabi_type_id id);

static void fields(const dxabi_struct *structure) {
  if (structure) EACH(".Fields", structure->fields) {
    const dxabi_field *f = dxabi_field_at(s, structure, i);
    NAME(".Name", f->name); number(".Offset", f->offset); number(".BitOffset", f->bit_offset); number(".BitWidth", f->bit_width);
    FLAG(".Unused", f, DXABI_FIELD_UNUSED); FLAG(".DynamicIndex", f, DXABI_FIELD_DYNAMIC_INDEX);
    FLAG(".Base", f, DXABI_FIELD_BASE); FLAG(".Placed", f, DXABI_FIELD_PLACED);
    type(".Type", f->type);
  }
}

static void type(const char *key, dxabi_type_id id) {
  const dxabi_type *t = dxabi_get_type(s, id);
  if (t) IN(key, -1) {
    const dxabi_struct *structure = dxabi_get_struct(s, t->structure);
    number(".Scalar", t->scalar); number(".Major", t->major); number(".Rows", t->rows); number(".Columns", t->columns);
    number(".Uncounted", t->uncounted_); number(".Size", t->size); number(".Stride", t->stride); number(".MatrixStride", t->matrix_stride);
    EACH(".Dims", t->dims) number("", dxabi_dim_at(s, t, i));
    if (structure) IN(".Struct", -1) { NAME(".Name", structure->name); number(".Size", structure->size); fields(structure); }
  }
}

static void element(const dxabi_element *e) {
  NAME(".Semantic", e->semantic); number(".Index", e->index); number(".Register", e->reg); number(".SystemValue", e->system_value);
  number(".Stream", e->stream); optional(".Location", e->location); number(".Mask", e->mask); number(".Used", e->used);
  number(".Type", e->scalar); number(".Interpolation", e->interpolation); FLAG(".DualSource", e, DXABI_ELEMENT_DUAL_SOURCE);
}

static void resource(const dxabi_resource *r) {
  NAME(".Name", r->name); number(".Class", r->register_class); number(".Kind", r->kind); number(".Binding", r->binding_origin);
  number(".Component", r->component); number(".Feedback", r->feedback); number(".Space", r->space); number(".Register", r->reg);
  number(".Count", r->count); number(".Size", r->size); number(".Stride", r->stride); number(".Samples", r->samples);
  FLAG(".Unused", r, DXABI_RESOURCE_UNUSED); FLAG(".DynamicIndex", r, DXABI_RESOURCE_DYNAMIC_INDEX);
  FLAG(".Comparison", r, DXABI_RESOURCE_COMPARISON); FLAG(".Counter", r, DXABI_RESOURCE_COUNTER);
  FLAG(".GloballyCoherent", r, DXABI_RESOURCE_GLOBALLY_COHERENT); FLAG(".RasterizerOrdered", r, DXABI_RESOURCE_RASTERIZER_ORDERED);
  number(".Vulkan.Type", r->descriptor_type); number(".Vulkan.Set", r->set); number(".Vulkan.Binding", r->binding);
  optional(".Vulkan.CounterBinding", r->counter_binding); optional(".Vulkan.InputAttachment", r->input_attachment);
  fields(dxabi_get_struct(s, r->fields));
  type(".Element", r->element);
}

static void root_signature(uint32_t id) {
  const dxabi_root_signature *root = dxabi_get_root_signature(s, id);
  if (root) IN(".RootSignature", -1) {
    number(".Version", root->version); number(".Flags", root->flags);
    EACH(".Parameters", root->parameters) {
      const dxabi_root_parameter *p = dxabi_root_parameter_at(s, root, i);
      number(".Type", p->type); number(".Visibility", p->visibility); number(".Register", p->reg); number(".Space", p->space);
      number(".Count", p->count); number(".Flags", p->flags);
      EACH(".Ranges", p->ranges) {
        const dxabi_root_range *r = dxabi_root_range_at(s, p, i);
        number(".Class", (uint8_t)r->register_class); number(".Count", r->count); number(".Register", r->reg);
        number(".Space", r->space); number(".Flags", r->flags); number(".Offset", r->offset);
      }
    }
    EACH(".Samplers", root->samplers) {
      const dxabi_static_sampler *m = dxabi_static_sampler_at(s, root, i);
      number(".Filter", m->filter); number(".AddressU", m->address_u); number(".AddressV", m->address_v); number(".AddressW", m->address_w);
      real(".MipLODBias", &m->mip_lod_bias); number(".MaxAnisotropy", m->max_anisotropy); number(".ComparisonFunc", m->comparison_func);
      number(".BorderColor", m->border_color); real(".MinLOD", &m->min_lod); real(".MaxLOD", &m->max_lod);
      number(".Register", m->reg); number(".Space", m->space); number(".Visibility", m->visibility); number(".Flags", m->flags);
    }
  }
}

static void state(const dxabi_state *e) {
  triple(".Threads", e->threads); number(".Features", dxabi_u64(e->features)); number(".PayloadSize", e->payload_size);
  type(".Payload", e->payload); number(".GroupSharedSize", e->group_shared_size);
  number(".WaveSize.Min", e->wave_size_min); number(".WaveSize.Max", e->wave_size_max); number(".WaveSize.Preferred", e->wave_size_preferred);
  number(".Geometry.Input", e->geometry_input); number(".Geometry.Output", e->geometry_output);
  number(".Geometry.MaxVertices", e->geometry_max_vertices); number(".Geometry.Instances", e->geometry_instances);
  number(".Tessellation.Domain", e->domain); number(".Tessellation.Partitioning", e->partitioning);
  number(".Tessellation.InputControlPoints", e->input_control_points); number(".Tessellation.OutputControlPoints", e->output_control_points);
  number(".Tessellation.Topology", e->tessellator_topology); number(".Mesh.Topology", e->mesh_topology);
  number(".Mesh.MaxVertices", e->mesh_max_vertices); number(".Mesh.MaxPrimitives", e->mesh_max_primitives);
  FLAG(".EarlyDepthStencil", e, DXABI_STATE_EARLY_DEPTH_STENCIL); FLAG(".SampleFrequency", e, DXABI_STATE_SAMPLE_FREQUENCY);
  FLAG(".ViewID", e, DXABI_STATE_VIEW_ID);
}

static void node_record(const dxabi_node_record *r) {
  number(".Size", r->size); number(".Alignment", r->alignment); number(".MaxRecords", r->max_records); type(".Type", r->type);
  number(".Grid.Offset", r->grid_offset); number(".Grid.Components", r->grid_components); number(".Grid.Type", r->grid_scalar);
  FLAG(".Writable", r, DXABI_RECORD_WRITABLE); FLAG(".GloballyCoherent", r, DXABI_RECORD_GLOBALLY_COHERENT);
  FLAG(".TrackSharing", r, DXABI_RECORD_TRACK_SHARING);
}

static void node(const dxabi_node *n) {
  if (n) IN(".Node", -1) {
    NAME(".ID.Name", n->name); number(".ID.Index", n->index); number(".Launch", n->launch); FLAG(".ProgramEntry", n, DXABI_NODE_PROGRAM_ENTRY);
    triple(".DispatchGrid", n->dispatch_grid); triple(".MaxDispatchGrid", n->max_dispatch_grid);
    number(".MaxRecursionDepth", n->max_recursion_depth); number(".LocalRootIndex", n->local_root_index);
    NAME(".ShareInputOf.Name", n->share_input_name); number(".ShareInputOf.Index", n->share_input_index);
    IN(".Input", -1) node_record(&n->input);
    EACH(".Outputs", n->outputs) {
      const dxabi_node_output *o = dxabi_node_output_at(s, n, i);
      NAME(".To.Name", o->name); number(".To.Index", o->index); number(".ArraySize", o->array_size);
      FLAG(".AllowSparse", &o->record, DXABI_RECORD_ALLOW_SPARSE);
      if (o->max_records_of != DXABI_NONE) { number(".SharesMaxRecords", 1); number(".MaxRecordsOf", o->max_records_of); }
      node_record(&o->record);
    }
  }
}

static void function(const dxabi_function *f) {
  NAME(".Name", f->name); NAME(".MangledName", f->mangled_name); number(".Stage", f->stage); FLAG(".Internal", f, DXABI_FUNCTION_INTERNAL);
  number(".AttributeSize", f->attribute_size); type(".Attributes", f->attributes);
  for (uint32_t i = 0; i < f->resources.count && budget > 0; i++) {
    const dxabi_resource *r = dxabi_function_resource_at(s, f, i);
    if (r) IN(".Resources", i) NAME("", r->name);
    if (r) IN(".ResourceIndexes", i) number("", (uint64_t)(r - dxabi_resource_at(s, 0)));
  }
  EACH(".Dependencies", f->dependencies) text("", dxabi_dependency_at(s, f, i));
  EACH(".Callees", f->callees) {
    const dxabi_function *callee = dxabi_callee_at(s, f, i);
    if (callee) number("", (uint64_t)(callee - dxabi_function_at(s, 0)));
  }
  EACH(".Calls", f->calls) {
    const dxabi_ray_call *call = dxabi_ray_call_at(s, f, i);
    number(".Kind", (uint8_t)call->kind); number(".Size", call->size); type(".Type", call->type);
  }
  node(dxabi_get_node(s, f));
  state(&f->state);
}

static void subobject(const dxabi_subobject *o) {
  NAME(".Name", o->name); number(".Kind", o->kind); number(".Flags", o->flags); root_signature(o->root_signature);
  NAME(".Subobject", o->subobject); number(".MaxPayloadSize", o->max_payload_size); number(".MaxAttributeSize", o->max_attribute_size);
  number(".MaxRecursionDepth", o->max_recursion_depth); number(".Type", o->hit_group_type);
  NAME(".AnyHit", o->any_hit); NAME(".ClosestHit", o->closest_hit); NAME(".Intersection", o->intersection);
  EACH(".Exports", o->exports) text("", dxabi_export_at(s, o, i));
}

static void shader(void) {
  NAME(".File", s->file); NAME(".Arguments", s->arguments); NAME(".Entry", s->entry); number(".Origin", s->origin);
  number(".Target", s->target); number(".VulkanLayout", s->vulkan_layout); number(".Stage", s->stage); number(".Missing", s->missing);
  number(".Model.Major", s->model_major); number(".Model.Minor", s->model_minor); FLAG(".Approximate", s, DXABI_SHADER_APPROXIMATE);
  FLAG(".PayloadQualifiers", s, DXABI_SHADER_PAYLOAD_QUALIFIERS);
  root_signature(s->root_signature);
  state(&s->state);
  EACH(".Inputs", s->inputs) element(dxabi_input_at(s, i));
  EACH(".Outputs", s->outputs) element(dxabi_output_at(s, i));
  EACH(".PatchConstants", s->patch_constants) element(dxabi_patch_constant_at(s, i));
  EACH(".Resources", s->resources) resource(dxabi_resource_at(s, i));
  EACH(".Functions", s->functions) function(dxabi_function_at(s, i));
  EACH(".Subobjects", s->subobjects) subobject(dxabi_subobject_at(s, i));
  EACH(".Types", s->data_types) {
    const dxabi_data_type *d = dxabi_data_type_at(s, i);
    NAME(".Name", d->name); number(".Rules", d->rules); FLAG(".Unused", d, DXABI_DATA_TYPE_UNUSED); type(".Type", d->type);
  }
  EACH(".SpecConstants", s->spec_constants) {
    const dxabi_spec_constant *c = dxabi_spec_constant_at(s, i);
    NAME(".Name", c->name); number(".ID", c->id); number(".Type", (uint8_t)c->scalar); number(".Bits", dxabi_u64(c->bits));
  }
}

/* This prints the index of the record that each record's own name finds, counted from 1. */
#define FIND_EACH(key, list, at, find) EACH(key, s->list) { \
    const void *found = find(s, dxabi_text(s, at(s, i)->name)); \
    number("", found ? (uint64_t)((const char *)found - (const char *)at(s, 0)) / sizeof *at(s, 0) + 1 : 0); }

static void lookups(const char *paths, size_t size) {
  FIND_EACH("find.Resources", resources, dxabi_resource_at, dxabi_find_resource)
  FIND_EACH("find.Types", data_types, dxabi_data_type_at, dxabi_find_data_type)
  FIND_EACH("find.SpecConstants", spec_constants, dxabi_spec_constant_at, dxabi_find_spec_constant)
  FIND_EACH("find.Functions", functions, dxabi_function_at, dxabi_find_function)
  FIND_EACH("find.Subobjects", subobjects, dxabi_subobject_at, dxabi_find_subobject)
  EACH("find.Types", s->data_types) number(".hash", dxabi_u64(dxabi_data_type_at(s, i)->layout_hash));
  EACH("find.Resources", s->resources) {
    const dxabi_resource *r = dxabi_resource_at(s, i);
    dxabi_root_slot slot;
    number(".hash", dxabi_u64(r->layout_hash));
    if (s->origin == DXABI_ORIGIN_SPIRV && s->target == DXABI_TARGET_VULKAN && r->descriptor_type == DXABI_DESCRIPTOR_PUSH_CONSTANT)
      number(".push", dxabi_push_constant_offset(s, r));
    dxabi_find_root_slot(s, dxabi_get_root_signature(s, s->root_signature), r, s->stage, &slot);
    for (size_t at = 0; at < size; at += strlen(paths + at) + 1) {
      static char buffer[256], values[64];
      dxabi_member m;
      if (!dxabi_find_member(s, r, paths + at, &m)) continue;
      printf("%s %s=%u %u %u %u\n", path, paths + at, m.offset, m.size, m.elements, m.unused);
      for (size_t n = 0; n <= sizeof values; n += 4) dxabi_set(buffer, sizeof buffer, &m, values, n);
    }
  }
}

static void describe(const void *bytes, size_t size, const char *paths, size_t paths_size) {
  const dxabi_archive *archive = dxabi_open_archive(bytes, size);
  if ((dxabi_open(bytes, size) == NULL) != (dxabi_open_error(bytes, size) != NULL)) abort();
  if (!archive) printf("refused\n");
  budget = 20000;
  for (uint32_t i = 0; i < dxabi_shader_count(archive) && budget > 0; i++, budget--) {
    printf("shader\n");
    s = dxabi_shader_at(archive, i);
    shader();
    number("find.self", dxabi_find_shader(archive, dxabi_text(s, s->name)) == s);
    lookups(paths, paths_size);
  }
  if (budget <= 0) printf("too large\n");
}

#ifdef LIBFUZZER
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char paths[] = "a\0b[1]\0a.b\0a[0][1].color\0Light.a[2]\0terrain.detail[1].scroll";
  describe(data, size, paths, sizeof paths);
  return 0;
}
#else
/* Each block has exactly its size, so that AddressSanitizer sees any read past it. */
static void *read_block(uint32_t *size) {
  void *block;
  if (fread(size, sizeof *size, 1, stdin) != 1) exit(0);
  block = malloc(*size);
  if (*size && fread(block, *size, 1, stdin) != 1) exit(1);
  return block;
}

int main(void) {
  for (;;) {
    uint32_t size, paths_size;
    void *bytes = read_block(&size), *paths = read_block(&paths_size);
    describe(bytes, size, paths, paths_size);
    printf(".\n");
    fflush(stdout);
    free(bytes);
    free(paths);
  }
}
#endif
