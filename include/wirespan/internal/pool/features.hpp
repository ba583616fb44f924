// What a file's syntax or edition, and its options, make of each declaration. A pool and the
// generator both ask here.
#pragma once

#include "../formats/whole_number.hpp"
#include "../wire/arena_output.hpp"
#include "../write/pass_through.hpp"
#include "descriptor_proto.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail::proto {

inline constexpr std::int32_t edition_proto2 = 998;
inline constexpr std::int32_t edition_proto3 = 999;
inline constexpr std::int32_t newest_edition = 1002;  ///< 2026

inline constexpr std::int32_t label_required = 2;
inline constexpr std::int32_t label_repeated = 3;

/// A field's declared type, numbered as in descriptor.proto.
enum class Kind : std::uint8_t {
  float64 = 1,
  float32,
  int64,
  uint64,
  int32,
  fixed64,
  fixed32,
  boolean,
  string,
  group,
  message,
  bytes,
  uint32,
  enumeration,
  sfixed32,
  sfixed64,
  sint32,
  sint64,
};

constexpr bool is_kind(std::int32_t type) {
  return type >= 1 && type <= static_cast<std::int32_t>(Kind::sint64);
}

struct KindFacts {
  FieldType type;
  Rule rules = Rule::none;
};

constexpr KindFacts facts_of(Kind kind) {
  using enum FieldType;
  constexpr KindFacts by_kind[] = {{float64},
                                   {float32},
                                   {int64},
                                   {uint64},
                                   {int32},
                                   {fixed64, Rule::fixed},
                                   {fixed32, Rule::fixed},
                                   {boolean},
                                   {string},
                                   {message},
                                   {message},
                                   {bytes},
                                   {uint32},
                                   {enumeration},
                                   {sfixed32, Rule::fixed},
                                   {sfixed64, Rule::fixed},
                                   {sint32, Rule::zigzag},
                                   {sint64, Rule::zigzag}};
  return by_kind[static_cast<std::size_t>(kind) - 1];
}

constexpr bool names_a_type(Kind kind) {
  return kind == Kind::enumeration || kind == Kind::message || kind == Kind::group;
}

/// The file's edition, if that or its syntax is a known one.
inline Maybe<std::int32_t> edition_of(const File& file) {
  if (file.syntax.empty() || file.syntax == "proto2") return edition_proto2;
  if (file.syntax == "proto3") return edition_proto3;
  const bool known = file.edition > edition_proto3 && file.edition <= newest_edition;
  if (file.syntax == "editions" && known) return file.edition;
  return {};
}

/// The features in force at one place. protoc sends only those that a schema spells out. Each can
/// be set on a file, and on a field or an enum, but on nothing in between.
struct Features {
  bool implicit_presence = false;
  bool required = false;
  bool closed_enums = false;
  bool expanded = false;
  bool unchecked_utf8 = false;
  bool delimited = false;
  bool legacy_closed_enum = false;

  static Features of(const File& file, std::int32_t edition) {
    const bool proto2 = edition == edition_proto2;
    const Features defaults{.implicit_presence = edition == edition_proto3,
                            .closed_enums = proto2,
                            .expanded = proto2,
                            .unchecked_utf8 = proto2,
                            .legacy_closed_enum = proto2};
    return defaults.with(file.options().features);
  }

  [[nodiscard]] Features with(Lazy<FeatureSet> changes) const {
    if (!changes.has_value()) return *this;
    // The values of FeatureSet's enums.
    constexpr int is_implicit = 2;
    constexpr int is_required = 3;
    constexpr int is_closed = 2;
    constexpr int is_expanded = 2;
    constexpr int is_unchecked = 3;
    constexpr int is_delimited = 2;
    const auto pick = [](std::int32_t value, int wanted, bool inherited) {
      return value == 0 ? inherited : value == wanted;
    };
    const FeatureSet set = changes();
    return {.implicit_presence = pick(set.field_presence, is_implicit, implicit_presence),
            .required = pick(set.field_presence, is_required, required),
            .closed_enums = pick(set.enum_type, is_closed, closed_enums),
            .expanded = pick(set.repeated_field_encoding, is_expanded, expanded),
            .unchecked_utf8 = pick(set.utf8_validation, is_unchecked, unchecked_utf8),
            .delimited = pick(set.message_encoding, is_delimited, delimited),
            .legacy_closed_enum = set.cpp().legacy_closed_enum.value_or(legacy_closed_enum)};
  }

  [[nodiscard]] bool close(const Enum& type) const {
    return with(type.options().features).closed_enums;
  }
};

/// What a field's own descriptor does not say of it.
struct FieldSetting {
  Kind kind;
  bool of_closed_enum;
  bool of_map;  ///< It is a map, or a part of a map's entry.
};

/// How a field is held, read and written.
struct FieldTraits {
  bool repeated = false;
  bool in_oneof = false;  ///< But for one that only gives the field presence.
  bool has_presence = false;
  bool required = false;
  bool unpacked = false;
  bool group = false;
  bool closed = false;
  bool unchecked_utf8 = false;
  bool redacted = false;  ///< See `options_redact` too.
};

inline FieldTraits resolve(const Field& field, FieldSetting setting, const Features& of_file) {
  const FieldOptions options = field.options();
  const Features features = of_file.with(options.features);
  const Kind kind = setting.kind;
  const bool repeated = field.label == label_repeated;
  const bool packable = kind < Kind::string || kind > Kind::bytes;
  return {.repeated = repeated,
          .in_oneof = field.oneof_index.has_value() && !field.proto3_optional,
          .has_presence = !repeated && (field.oneof_index.has_value() || !field.extendee.empty() ||
                                        !features.implicit_presence),
          .required = field.label == label_required || features.required,
          .unpacked = repeated && packable && !options.packed.value_or(!features.expanded),
          .group = !setting.of_map &&
                   (kind == Kind::group || (kind == Kind::message && features.delimited)),
          .closed =
              kind == Kind::enumeration && (setting.of_closed_enum || features.legacy_closed_enum),
          .unchecked_utf8 = kind == Kind::string && features.unchecked_utf8,
          .redacted = options.debug_redact};
}

/// The name in JSON that edition 2026 lets an enum's value have in place of its own.
inline Optional<Bytes> json_name_of(const EnumValue& value) {
  return value.options().json().string;
}

/// JSON also takes an enum's numbers as strings, so such a name would be ambiguous.
inline bool spells_another_number(std::string_view name, std::int32_t own) {
  std::int32_t number = 0;
  return read_whole_number(name, number) && number != own;
}

/// All the bytes of decoded options, the custom ones too, in the arena.
template <class Options>
std::string_view encoding_of(Lazy<Options> options, Arena& arena) {
  const View view = Access::view(options);
  if (view.size == 0) return {};
  const View copy = *write_to_arena(arena, [view](Output& out) { write_fragments(out, view); });
  return as_text(copy.begin(), copy.end());
}

inline Repeated<Message> messages_of(const File& file) { return file.message_type; }
inline Repeated<Message> messages_of(const Message& outer) { return outer.nested_type; }

}
