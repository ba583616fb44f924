// Three mutable globals and a constant, to show that the search for them tells one from the other.
namespace wirespan {

inline int planted_inline = 1;
inline thread_local int planted_per_thread;
inline constexpr int planted_constant = 2;

const int* touch_planted() {
  static int planted_local;
  planted_local += ++planted_inline + ++planted_per_thread;
  return planted_local > 0 ? &planted_constant : &planted_local;
}

}  // namespace wirespan
