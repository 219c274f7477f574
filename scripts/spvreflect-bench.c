// spvreflect-bench FILE... times SPIRV-Reflect on the modules, and prints a line in the
// form of Go's benchmarks for scripts/bench to set beside BenchmarkSPIRV. Build it with:
//
//   cc -O2 -DNDEBUG -I SPIRV-Reflect scripts/spvreflect-bench.c SPIRV-Reflect/spirv_reflect.c -o spvreflect-bench
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "spirv_reflect.h"

typedef struct {
  void *code;
  size_t size;
} module_file;

static void fail(const char *path, const char *what) {
  fprintf(stderr, "spvreflect-bench: %s: %s\n", path, what);
  exit(1);
}

static module_file read_module(const char *path) {
  FILE *in = fopen(path, "rb");
  if (!in || fseek(in, 0, SEEK_END) != 0) fail(path, "cannot be opened");
  module_file file = {NULL, (size_t)ftell(in)};
  file.code = malloc(file.size);
  rewind(in);
  if (!file.code || fread(file.code, 1, file.size, in) != file.size) fail(path, "cannot be read");
  fclose(in);
  return file;
}

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  module_file *files = calloc((size_t)argc, sizeof *files);
  if (!files) fail(argv[0], "out of memory");
  for (int i = 1; i < argc; i++) files[i] = read_module(argv[i]);
  int passes = 0;
  const double start = seconds();
  do {
    for (int i = 1; i < argc; i++) {
      SpvReflectShaderModule module;
      if (spvReflectCreateShaderModule2(SPV_REFLECT_MODULE_FLAG_NO_COPY, files[i].size, files[i].code, &module) != SPV_REFLECT_RESULT_SUCCESS)
        fail(argv[i], "SPIRV-Reflect refuses it");
      spvReflectDestroyShaderModule(&module);
    }
    passes++;
  } while (seconds() - start < 0.5);
  printf("BenchmarkSPIRV/impl=spirv-reflect %d %.0f ns/op\n", passes, (seconds() - start) * 1e9 / passes);
  for (int i = 1; i < argc; i++) free(files[i].code);
  free(files);
  return 0;
}
