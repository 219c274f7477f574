//go:build cgo

// These are the functions that dxabi.h declares. Go cannot export a function with
// const parameters, so each of its own gets a wrapper.
#ifdef _WIN32
#define DXABI_API __declspec(dllexport)
#endif
#include "_cgo_export.h"

dxabi_result *dxabi_reflect(const dxabi_input *input) { return dxabiGoReflect((dxabi_input *)input); }

dxabi_result *dxabi_check(const dxabi_input *inputs, size_t count, const dxabi_input *root_signature, uint32_t flags) {
  return dxabiGoCheck((dxabi_input *)inputs, count, (dxabi_input *)root_signature, flags);
}

dxabi_result *dxabi_diff(const dxabi_input *before, const dxabi_input *after) {
  return dxabiGoDiff((dxabi_input *)before, (dxabi_input *)after);
}

void dxabi_free(dxabi_result *result) { free(result); }

const char *dxabi_version(void) {
  static char text[128];
  dxabiGoVersion(text, sizeof text);
  return text;
}

const dxabi_shader *dxabi_lib_open(const void *bytes, size_t size) { return dxabi_open(bytes, size); }

const dxabi_archive *dxabi_lib_open_archive(const void *bytes, size_t size) { return dxabi_open_archive(bytes, size); }

const dxabi_shader *dxabi_lib_find_shader(const dxabi_archive *archive, const char *name) { return dxabi_find_shader(archive, name); }

const char *dxabi_lib_text(const dxabi_shader *shader, dxabi_string text) { return dxabi_text(shader, text); }

const dxabi_resource *dxabi_lib_resource_at(const dxabi_shader *shader, uint32_t i) { return dxabi_resource_at(shader, i); }

const dxabi_resource *dxabi_lib_find_resource(const dxabi_shader *shader, const char *name) {
  return dxabi_find_resource(shader, name);
}

int dxabi_lib_find_member(const dxabi_shader *shader, const dxabi_resource *resource, const char *path, dxabi_member *member) {
  return dxabi_find_member(shader, resource, path, member);
}

int dxabi_lib_set(void *buffer, size_t buffer_size, const dxabi_member *member, const void *values, size_t values_size) {
  return dxabi_set(buffer, buffer_size, member, values, values_size);
}
