// This is a hot reloader: it sets a material's members by name, and keeps the old
// shader when an edit does not compile or would break the running program.
//
//   c++ -std=c++17 -I../include hot_reload.cpp -L. -ldxabi -o hot_reload
//   ./hot_reload material.hlsl
//
// Each line on standard input stands for a file watcher's event, and reloads the file.
// The words on the line are further arguments, so "-DBREAKING_EDIT" tries such an edit.
#include "dxabi.h"

#include <array>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace {

using Result = std::unique_ptr<dxabi_result, decltype(&dxabi_free)>;

// Each file is read into the string that `user` points to, which lasts until the next call.
int readFile(void *user, const char *path, const void **data, size_t *size) noexcept try {
  std::ifstream file(path, std::ios::binary);
  auto &text = *static_cast<std::string *>(user);
  text.assign(std::istreambuf_iterator<char>(file), {});
  *data = text.data();
  *size = text.size();
  return file ? 1 : 0;
} catch (const std::exception &) {
  return 0; // An exception must not pass through the library.
}

dxabi_input bakedInput(const Result &result) {
  dxabi_input input{};
  input.data = result->baked;
  input.size = result->baked_size;
  return input;
}

class Material {
public:
  explicit Material(std::string path) : path_(std::move(path)) {}

  // This returns true if the new interface was taken. That is when to compile the shader.
  bool reload(const std::vector<const char *> &args) {
    std::string source;
    std::string included;
    dxabi_input input{path_.c_str(), nullptr, 0, args.data(), args.size(), readFile, &included};
    if (readFile(&source, input.name, &input.data, &input.size) == 0) return false;

    Result next(dxabi_reflect(&input), dxabi_free);
    std::cout << next->text;
    if (next->status != DXABI_STATUS_OK) return false;
    if (current_) {
      const dxabi_input before = bakedInput(current_);
      const dxabi_input after = bakedInput(next);
      const Result changes(dxabi_diff(&before, &after), dxabi_free);
      std::cout << changes->text;
      if (changes->status != DXABI_STATUS_OK) return false;
    }
    current_ = std::move(next);
    buffer_ = dxabi_find_resource(current_->shader, "Material");
    constants_.resize(buffer_ != nullptr ? buffer_->size : 0); // Nothing has moved, so the values stay.
    return true;
  }

  template <size_t N> void set(const char *path, const std::array<float, N> &values) {
    dxabi_member member;
    if (buffer_ != nullptr && dxabi_find_member(current_->shader, buffer_, path, &member) != 0 &&
        member.type->scalar == DXABI_SCALAR_FLOAT &&
        dxabi_set(constants_.data(), constants_.size(), &member, values.data(), sizeof values) != 0)
      std::cout << "set " << path << " at " << member.offset << "\n";
    else
      std::cout << "cannot set " << path << "\n";
  }

private:
  std::string path_;
  Result current_{nullptr, dxabi_free};
  const dxabi_resource *buffer_ = nullptr; // This points into current_.
  std::vector<unsigned char> constants_;   // This is what goes to the GPU.
};

} // namespace

int main(int argc, char **argv) {
  Material material(argc > 1 ? argv[1] : "material.hlsl");
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream stream(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    std::vector<const char *> args{"-T", "ps_6_0"};
    for (const std::string &word : words) args.push_back(word.c_str());

    const bool reloaded = material.reload(args);
    std::cout << (reloaded ? "reloaded\n" : "kept the old shader\n");
    material.set<3>("lights[1].color", {1, 1, 0});
    material.set<1>("roughness", {1});
  }
}
