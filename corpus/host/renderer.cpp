// The host of renderer.hlsl. Weather and Particle do not match the shader's structs.
namespace gfx {
struct Vec2 { float x, y; };
struct Vec3 { float x, y, z; };
struct Vec4 { union { float v[4]; struct { float x, y, z, w; }; }; };
struct Matrix { Vec4 rows[4]; };
enum class Mode : unsigned { Day, Night };

struct View { Matrix view_projection; };

struct alignas(256) FrameConstants : View {
  Vec3 eye_position;
  float _pad0;
  Mode mode;
  unsigned shadows : 1, cascade : 3;
  static const int slot = 0;
};

struct Weather {
  Vec2 wind;
  Vec4 rain_color;
  float wetness;
};

struct Particle {
  Vec3 position;
  bool alive;
};

class Renderer {
public:
  virtual void draw();
  FrameConstants frame;
  Weather weather;
  const Particle *particles;
  Particle first;
};

void Renderer::draw() {
  struct Pass { Vec4 weights[3]; unsigned tap_count; } pass;
  pass.tap_count = 3;
}

Renderer renderer;
}
