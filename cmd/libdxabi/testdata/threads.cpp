// This calls the library from many threads at once, and with inputs that a host should not pass.
#include "dxabi.h"
#include <cassert>
#include <string>
#include <thread>
#include <vector>

struct Caller { std::thread::id thread; std::string text; };

static int include(void *user, const char *path, const void **data, size_t *size) {
  auto *caller = static_cast<Caller *>(user);
  assert(caller->thread == std::this_thread::get_id());
  *data = caller->text.data();
  *size = caller->text.size();
  return std::string(path) == "size.h";
}

static dxabi_result *reflect(unsigned length) {
  static const std::string source = "#include \"size.h\"\ncbuffer C { float4 a[LENGTH]; float last; };";
  Caller caller{std::this_thread::get_id(), "#define LENGTH " + std::to_string(length)};
  dxabi_input input{"a.hlsl", source.data(), source.size(), nullptr, 0, include, &caller};
  return dxabi_reflect(&input);
}

static void refused(dxabi_result *result) {
  assert(result->status == DXABI_STATUS_BAD_INPUT && !result->shader && *result->text);
  assert(result->finding_count > 0 && result->findings[0].severity == DXABI_SEVERITY_ERROR && *result->findings[0].message);
  dxabi_free(result);
}

int main() {
  const unsigned threadCount = 8, calls = 50;
  std::vector<dxabi_result *> results(size_t{threadCount} * calls);
  std::vector<std::thread> threads;
  for (unsigned t = 0; t < threadCount; t++)
    threads.emplace_back([&, t] {
      for (unsigned i = t * calls; i < (t + 1) * calls; i++) results[i] = reflect(i + 1);
    });
  for (auto &thread : threads) thread.join();
  for (unsigned i = 0; i < results.size(); i++) {
    const dxabi_shader *shader = results[i]->shader;
    dxabi_member last;
    assert(dxabi_find_member(shader, dxabi_find_resource(shader, "C"), "last", &last) && last.offset == 16 * (i + 1));
    dxabi_free(results[i]);
  }

  const char *noArgument = nullptr;
  dxabi_input empty{}, noData{"a", nullptr, 1, nullptr, 0, nullptr, nullptr}, nullArgument{"a", "", 0, &noArgument, 1, nullptr, nullptr};
  for (const dxabi_input *input : {&empty, &noData, &nullArgument, static_cast<dxabi_input *>(nullptr)}) {
    refused(dxabi_reflect(input));
    refused(dxabi_diff(input, input));
    refused(dxabi_check(input, 1, nullptr, 0));
  }
  refused(dxabi_check(&empty, 0, nullptr, 0));
  dxabi_free(nullptr);

  dxabi_input wrong{"b.hlsl", "\n  floot x;", 11, nullptr, 0, nullptr, nullptr};
  dxabi_result *result = dxabi_reflect(&wrong);
  assert(std::string(result->findings[0].file) == "b.hlsl" && result->findings[0].line == 2 && result->findings[0].column == 3);
  refused(result);
  assert(*dxabi_version());
}
