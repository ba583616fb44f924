// The operations on whole messages, for a type that a descriptor names. With this header the
// encoders, `to_text`, `to_json`, `hash`, `equal` and `missing_required` take a `MessageView` or a
// `MessageRef`, and `from_text` and `from_json` a descriptor. The encoders then use the heap.
#pragma once

#include "reflection.hpp"
#include "wirespan.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class T>
concept AnyView = std::same_as<T, MessageView> || std::same_as<T, MessageRef>;

template <AnyView V>
struct Form<V> {
  using Lazy = Instance;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is used within the expression.
  static const MessageView& encodable(const MessageView& message) { return message; }

  explicit Form(const MessageView& message)
      : lazy(instance_in(arena, message.descriptor(), Access::view(message))) {}
  Arena arena;
  Instance lazy;
};

template <>
inline constexpr bool can_lack_required<Instance> = true;

template <AnyView V>
struct EqualityNeedsWirespanHpp<V> {
  static bool equal(const MessageView& a, const MessageView& b, Extensions known = {}) {
    if (!same_type(a.descriptor(), b.descriptor())) return false;
    const Form<V> left(a);
    const Form<V> right(MessageView(a.descriptor(), Access::view(b)));
    return are_equal(left.lazy, right.lazy, known);
  }
};

inline MutableInstance mutable_instance_of(const MessageRef& message) {
  return {&message.descriptor(), const_cast<Byte*>(Access::view(message).begin())};
}

/// Runs `change` on a copy of the top level, which replaces the message's only if that succeeds.
Result<void> change_whole(const MessageRef& message, std::invocable<MutableInstance> auto change) {
  Scratch scratch;
  const MutableInstance copy = make_instance(message.descriptor(), scratch, Access::view(message));
  const Result<void> done = change(copy);
  if (done) fill(mutable_instance_of(message), {copy.object});
  return done;
}

inline Error other_type(const char* subject, const MessageDescriptor& expected) {
  return Error(
      ErrorCode::wrong_type,
      {.subject = subject, .type_name = expected.name, .fleeting = expected.layout.is_loaded});
}

}

/// The tables, in the place of the code that is made for each message.
template <>
struct Codec<detail::Instance> {
  static std::uint64_t measure(const MessageView& message, std::uint64_t size,
                               detail::EncodeState& state, int depth) {
    const detail::Form<MessageView> form(message);
    return detail::put_by_table<detail::SizeCounter>(*form.lazy.type, form.lazy.object, size, state,
                                                     depth);
  }

  static detail::Byte* write_root(const MessageView& message, detail::EncodeState& state,
                                  int depth) {
    const detail::Form<MessageView> form(message);
    const auto [type, object] = form.lazy;
    if (detail::overlaps(object, type->layout.size, state.buffer)) return state.fail();
    detail::Byte* const end = state.buffer.data() + state.buffer.size();
    const detail::Byte* const start =
        detail::put_by_table<detail::BackwardWriter>(*type, object, end, state, depth);
    return detail::move_to_front(state.buffer.data(), {start, end}, state);
  }
};

/// An empty message in the arena.
[[nodiscard]] inline MessageRef make_message(const MessageDescriptor& type, Arena& arena) {
  return detail::Access::make<MessageRef>(detail::make_instance(type, arena));
}

/// Gives the verdict of `decode` without the message, so it takes a temporary too.
inline Result<void> validate(const MessageDescriptor& type, detail::BytesArgument bytes,
                             const DecodeOptions& options = {}) {
  return detail::validate_as(type, bytes, options);
}

/// Checks the whole input, and reads its top level into the arena. The result borrows from both,
/// and from the descriptor. Takes linear time.
inline Result<MessageRef> decode(const MessageDescriptor& type, Bytes bytes, Arena& arena,
                                 const DecodeOptions& options = {}) {
  if (const auto valid = validate(type, bytes, options); !valid) return valid.error();
  const detail::Range input = detail::range_of(bytes);
  const detail::View whole =
      bytes.empty() ? detail::View{} : detail::View::of_wire(input, input.end);
  return detail::Access::make<MessageRef>(detail::make_instance(type, arena, whole));
}

/// A copy that refers to nothing but the arena and the descriptor. It fails as for a struct.
template <detail::AnyView V>
Result<MessageRef> clone(const V& message, Arena& arena) {
  const auto copy =
      detail::make_instance(message.descriptor(), arena, detail::Access::view(message));
  detail::Cloner cloner(arena);
  if (!cloner.adopt(copy, depth_ceiling)) return cloner.error();
  return detail::Access::make<MessageRef>(copy);
}

/// As for structs. It also fails with `wrong_type`, if the source is of another.
template <std::same_as<MessageRef> Ref>
Result<void> merge(const Ref& target, const MessageView& source, Arena& arena,
                   const MergeOptions& options = {}) {
  if (!detail::same_type(target.descriptor(), source.descriptor()))
    return detail::other_type("of message to merge: expected", target.descriptor());
  MessageView from(target.descriptor(), detail::Access::view(source));
  if (!options.borrow) {
    const Result<MessageRef> copy = clone(from, arena);
    if (!copy) return copy.error();
    from = *copy;
  }
  return detail::change_whole(target, [&](detail::MutableInstance merged) -> Result<void> {
    detail::Merger merger(arena, false);
    if (!merger.merge(merged, detail::Access::view(from), depth_ceiling))
      return Error(merger.fault);
    return {};
  });
}

/// As for a struct. Unless it is partial, it walks the whole result.
template <std::same_as<MessageRef> Ref>
Result<void> merge(const Ref& target, Bytes bytes, Arena& arena, const MergeOptions& options = {}) {
  const auto valid =
      validate(target.descriptor(), bytes, {true, options.max_depth, options.extensions});
  if (!valid) return valid;
  return detail::change_whole(target, [&](detail::MutableInstance merged) {
    return detail::merge_bytes(merged, bytes, arena, options, true, [merged] {
      return encoded_size(MessageView(*merged.type, {merged.object}), {.max_depth = depth_ceiling});
    });
  });
}

/// As for structs. Messages of different types are not equal.
template <detail::AnyView A, detail::AnyView B>
bool operator==(const A& a, const B& b) {
  return detail::EqualityNeedsWirespanHpp<MessageView>::equal(a, b);
}

/// Checks an extension and reads it into the arena, as the only field of a message of its own: ask
/// that for `extension.field()`. It borrows what `message` does.
inline Result<MessageRef> get_extension(const MessageView& message,
                                        const ExtensionDescriptor& extension, Arena& arena,
                                        const DecodeOptions& options = {}) {
  if (!extension.extends(message.descriptor()))
    return detail::other_type("of message for this extension: expected", extension.extendee());
  const detail::MutableInstance holder = detail::make_instance(extension.holder(), arena);
  const detail::Form<MessageView> form(message);
  const auto read = detail::load_extension(holder, detail::plain_unknown_fields(form.lazy, arena),
                                           {0, options.partial, options.extensions},
                                           detail::clamp_depth(options.max_depth));
  if (!read) return read.error();
  return detail::Access::make<MessageRef>(holder);
}

/// Replaces an extension with the field of `holder`, which is a result of `get_extension` or of
/// `make_message(extension.holder(), arena)`. On failure the message is unchanged.
inline Result<void> set_extension(const MessageRef& message, const ExtensionDescriptor& extension,
                                  const MessageView& holder, Arena& arena) {
  if (!extension.extends(message.descriptor()))
    return detail::other_type("of message for this extension: expected", extension.extendee());
  if (!detail::same_type(holder.descriptor(), extension.holder()))
    return detail::wrong_type(extension.field(), "of holder");
  return detail::replace_extension(detail::mutable_instance_of(message),
                                   detail::Form<MessageView>(holder).lazy, arena);
}

}
