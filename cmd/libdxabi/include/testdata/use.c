/* This is compiled as C and as C++. shader.h is the baked form of shader.hlsl. */
#include "dxabi.h"
#include "shader.h"
#include <assert.h>
#include <stdio.h>

static const dxabi_shader *shader;
static float buffer[64];

static int set(const char *path, size_t count) {
  static const float values[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const dxabi_resource *material = dxabi_find_resource(shader, "material");
  dxabi_member member;
  memset(buffer, 0, sizeof buffer);
  dxabi_find_member(shader, material, path, &member);
  if (!dxabi_set(buffer, material->size, &member, values, count * sizeof *values)) return 0;
  printf("%s:", path);
  for (int i = 0; i < 64; i++)
    if (buffer[i] > 0) printf(" %d", 4 * i);
  printf("\n");
  return 1;
}

static void show_slot(const char *name, uint32_t stage) {
  dxabi_root_slot slot;
  const dxabi_root_signature *root = dxabi_get_root_signature(shader, shader->root_signature);
  if (dxabi_find_root_slot(shader, root, dxabi_find_resource(shader, name), stage, &slot))
    printf("%s: parameter %u of type %u, offset %u\n", name, slot.parameter, slot.type, slot.offset);
  else
    printf("%s: no parameter\n", name);
}

int main(void) {
  static uint32_t shifted[sizeof baked / 4 + 1];
  dxabi_member member;
  shader = dxabi_open(baked, sizeof baked);

  assert(set("inherited", 1) && set("material.weights", 3) && set("weights[2]", 1));
  assert(set("byRows", 6) && set("byColumns", 6) && set("grid[1]", 4));
  assert(!set("weights", 2) && !set("weights", 4) && !set("absent", 1) && !set("material", 1) && !set("bits", 1));
  assert(dxabi_find_member(shader, dxabi_find_resource(shader, "material"), "weights[2]", &member));
  assert(!dxabi_set(buffer, member.offset + 3, &member, baked, 4) && dxabi_set(buffer, member.offset + 4, &member, baked, 4));

  show_slot("material", DXABI_STAGE_PIXEL);
  show_slot("normals", DXABI_STAGE_PIXEL);
  show_slot("normals", DXABI_STAGE_VERTEX);
  show_slot("smooth", DXABI_STAGE_PIXEL);

  assert(!dxabi_find_member(NULL, dxabi_find_resource(NULL, "a"), "b", &member) && !dxabi_find_shader(NULL, "a"));
  assert(!dxabi_field_at(shader, dxabi_members(shader, dxabi_find_resource(shader, "absent")), 0));
  assert(!dxabi_push_constant_offset(shader, NULL) && !dxabi_dim_at(shader, NULL, 0));
  assert(!dxabi_root_range_at(shader, dxabi_root_parameter_at(shader, NULL, 0), 0) && !dxabi_static_sampler_at(shader, NULL, 0));
  assert(!dxabi_node_output_at(shader, dxabi_get_node(shader, dxabi_find_function(shader, "absent")), 0));
  assert(!dxabi_function_resource_at(shader, NULL, 0) && !dxabi_callee_at(shader, NULL, 0) && !dxabi_ray_call_at(shader, NULL, 0));
  assert(!dxabi_dependency_at(shader, NULL, 0) && !dxabi_export_at(shader, NULL, 0));
  assert(!dxabi_open_error(baked, sizeof baked));
  memcpy((char *)shifted + 2, baked, sizeof baked);
  puts(dxabi_open_error((char *)shifted + 2, sizeof baked));
  puts(dxabi_open_error(baked, sizeof baked - 1));
  puts(dxabi_open_error(NULL, 0));
  puts(dxabi_open_error("DXBC", 4));
  return 0;
}
