// Editions: the features that decide how a field is read and written.
#pragma once

#include <cstdint>

#include "model.hpp"
#include "protocol.hpp"

namespace wirespan::plugin {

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

  static Features defaults(std::int32_t edition) {
    const bool proto2 = edition == model::edition_proto2;
    return {.implicit_presence = edition == model::edition_proto3,
            .closed_enums = proto2,
            .expanded = proto2,
            .unchecked_utf8 = proto2,
            .legacy_closed_enum = proto2};
  }

  [[nodiscard]] Features with(const protocol::FeatureSet& set) const {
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
    const auto legacy = set.cpp().legacy_closed_enum;
    return {.implicit_presence = pick(set.field_presence, is_implicit, implicit_presence),
            .required = pick(set.field_presence, is_required, required),
            .closed_enums = pick(set.enum_type, is_closed, closed_enums),
            .expanded = pick(set.repeated_field_encoding, is_expanded, expanded),
            .unchecked_utf8 = pick(set.utf8_validation, is_unchecked, unchecked_utf8),
            .delimited = pick(set.message_encoding, is_delimited, delimited),
            .legacy_closed_enum = legacy.has_value() ? legacy() : legacy_closed_enum};
  }
};

}  // namespace wirespan::plugin
