/* This prints the resources and members of a shader, and checks it.
 *
 *   cc -I../include reflect.c -L. -ldxabi -o reflect
 *   ./reflect material.hlsl -T ps_6_0
 *   ./reflect shader.dxil
 */
#include "dxabi.h"
#include <stdio.h>

typedef struct file_buffer { char bytes[1 << 20]; } file_buffer;

/* The library copies what this gives, so one buffer serves for all includes. */
static int read_file(void *user, const char *path, const void **data, size_t *size) {
  file_buffer *buffer = user;
  FILE *file = fopen(path, "rb");
  int whole;
  if (!file) return 0;
  *data = buffer->bytes;
  *size = fread(buffer->bytes, 1, sizeof buffer->bytes, file);
  whole = feof(file);
  return fclose(file) == 0 && whole;
}

static void print_members(const dxabi_shader *shader, const dxabi_struct *members, uint32_t start, int indent) {
  const dxabi_field *field;
  for (uint32_t i = 0; (field = dxabi_field_at(shader, members, i)) != NULL; i++) {
    const dxabi_type *type = dxabi_get_type(shader, field->type);
    printf("%*s%s: offset %u, size %u\n", indent, "", dxabi_text(shader, field->name), start + field->offset, type->size);
    print_members(shader, dxabi_get_struct(shader, type->structure), start + field->offset, indent + 2);
  }
}

int main(int argc, char **argv) {
  static file_buffer main_file, included_file;
  dxabi_input input = {0};
  dxabi_result *result;
  uint32_t status;
  if (argc < 2 || !read_file(&main_file, argv[1], &input.data, &input.size)) {
    puts("usage: reflect FILE [DXC-ARGS]");
    return 2;
  }
  input.name = argv[1];
  input.args = (const char *const *)argv + 2;
  input.arg_count = (size_t)argc - 2;
  input.include = read_file;
  input.user = &included_file;

  result = dxabi_reflect(&input);
  for (uint32_t i = 0; result->shader && i < result->shader->resources.count; i++) {
    const dxabi_resource *resource = dxabi_resource_at(result->shader, i);
    printf("%s: %c%u, space %u\n", dxabi_text(result->shader, resource->name),
           "tubs"[resource->register_class % 4], resource->reg, resource->space);
    print_members(result->shader, dxabi_members(result->shader, resource), 0, 2);
  }
  dxabi_free(result);

  result = dxabi_check(&input, 1, NULL, 0);
  printf("%s", result->text);
  status = result->status;
  dxabi_free(result);
  return status != DXABI_STATUS_OK;
}
