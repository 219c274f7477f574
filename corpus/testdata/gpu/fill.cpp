// Fills the structs that were generated from gpu_values.hlsli with 1, 2, 3 and so on, in the
// order of their declarations, and writes each buffer to LAYOUT.NAME in the current folder.
#include <fstream>
#include <string>

#include "default.h"
#include "dx.h"
#include "gl.h"
#include "scalar.h"

namespace {

class Counter {
public:
    template <class T> void one(T& value) { value = T(++count_); }
    template <class T> void each(T& vector) {
        for (auto& value : vector) one(value);
    }
    template <class T> void rows(T& matrix) {
        for (auto& row : matrix) each(row);
    }
    template <class T> void columns(T& matrix) {
        for (std::size_t row = 0; row < matrix[0].size(); ++row)
            for (auto& column : matrix) one(column[row]);
    }
    std::uint32_t next() { return ++count_; }

private:
    std::uint32_t count_ = 0;
};

template <class T> void save(const std::string& name, const T& data) {
    std::ofstream(name, std::ios::binary).write(reinterpret_cast<const char*>(&data), sizeof data);
}

template <class Uniforms, class Item, class Push> void fill(const std::string& layout) {
    Counter c;
    Uniforms u{};
    c.each(u.origin);
    c.one(u.first);
    c.each(u.direction);
    c.rows(u.taps);
    c.columns(u.columns);
    u.enabled = c.next() != 0;
    for (auto& inner : u.inner) {
        c.each(inner.color);
        c.one(inner.flag);
    }
    c.one(u.afterArray);
    c.rows(u.rows);
    c.one(u.wide);
    c.each(u.shorts);
    c.each(u.single[0]);
    save(layout + ".uniforms", u);

    Item items[2]{};
    for (auto& item : items) {
        c.each(item.position);
        c.each(item.velocity);
        c.columns(item.turn);
        c.one(item.id);
        c.rows(item.cells);
        item.last = float(c.next());
    }
    save(layout + ".items", items);

    Push push{};
    c.one(push.index);
    c.each(push.scale);
    c.each(push.weights);
    c.each(push.tint);
    save(layout + ".push", push);
}

} // namespace

int main() {
    fill<default_layout::Uniforms, default_layout::Item, default_layout::Push>("default");
    fill<gl_layout::Uniforms, gl_layout::Item, gl_layout::Push>("gl");
    fill<scalar_layout::Uniforms, scalar_layout::Item, scalar_layout::Push>("scalar");
    fill<dx_layout::Uniforms, dx_layout::Item, dx_layout::Push>("dx");
}
