// The edits that are under way, so that one inside another reaches the same object.
#pragma once

#include "../base/arena.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Notes in the arena, for as long as it lives, that a field is being edited. A struct cannot know
/// that it was copied, so only an object that is noted here may be changed in place.
class OpenEdit {
 public:
  /// What the object is: a sub-message, the span of all elements, or one entry of a map.
  enum class Part : std::uint8_t { message, elements, entry };

  /// Where it is inlined, g++ takes the address that it leaves in the arena for a dangling one.
  WIRESPAN_NOINLINE OpenEdit(Arena& arena, const void* field, Part part, void* object)
      : arena_(arena),
        outer_(std::exchange(Access::state(arena).innermost_edit, this)),
        field_(field),
        object_(object),
        part_(part) {}
  OpenEdit(const OpenEdit&) = delete;
  OpenEdit& operator=(const OpenEdit&) = delete;
  ~OpenEdit() { Access::state(arena_).innermost_edit = outer_; }

  /// The innermost open object of this field that `matches`, or null.
  template <class T>
  static T* find(Arena& arena, const void* field, Part part, std::predicate<T&> auto matches) {
    for (OpenEdit* edit = Access::state(arena).innermost_edit; edit != nullptr;
         edit = edit->outer_) {
      if (edit->field_ != field || edit->part_ != part) continue;
      T* const object = static_cast<T*>(edit->object_);
      if (matches(*object)) return object;
    }
    return nullptr;
  }

  /// Whether the sub-message at this address is open as that of this field.
  static bool has_message(Arena& arena, const void* field, const void* message) {
    const auto is_it = [message](const Byte& first) { return &first == message; };
    return find<Byte>(arena, field, Part::message, is_it) != nullptr;
  }

  /// Notes that an open object is no longer a part of its field.
  static void detach(Arena& arena, const void* object) {
    for (OpenEdit* edit = Access::state(arena).innermost_edit; edit != nullptr;
         edit = edit->outer_) {
      if (edit->object_ == object) edit->field_ = nullptr;
    }
  }

  [[nodiscard]] bool is_detached() const { return field_ == nullptr; }

 private:
  Arena& arena_;
  OpenEdit* outer_;
  const void* field_;
  void* object_;
  Part part_;
};

/// These are only declared. They match a function whose parameter is a `T` by value.
template <class T, class Returned>
void match_by_value(Returned (*)(T));
template <class T, class Returned, class Closure>
void match_by_value(Returned (Closure::*)(T));
template <class T, class Returned, class Closure>
void match_by_value(Returned (Closure::*)(T) const);

template <class Change, class T>
concept TakesCopy = requires(Change function) { match_by_value<T>(function); } || requires {
  match_by_value<T>(&Change::operator());
} || requires { match_by_value<T>(&Change::template operator()<T>); };

/// Calls the function of an edit with a message or a map's value.
template <class T, class Change>
void apply_change(Change& change, T& object) {
  static_assert(!TakesCopy<std::decay_t<Change>, T>,
                "wirespan: this edit would change a copy: take the parameter as auto&");
  change(object);
}

/// What the calls that add an element return. Its name is what a compiler prints.
struct NoReferenceFillTheValueFirstOrUseEdit {};

}
