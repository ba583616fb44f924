// One type's messages, from and to each format. Between the two they are binary.
#pragma once

#include <functional>
#include <memory>
#include <wirespan/parsing.hpp>
#include <wirespan/schema_pool.hpp>

#include "options.hpp"
#include "unknown.hpp"

namespace wirespan::inline WIRESPAN_ABI {
struct JsonOptions;
}

namespace wirespan::cli {

/// Where a text begins in its file, each from 1.
struct TextPlace {
  std::uint64_t line = 1;
  std::uint64_t column = 1;
};

/// It borrows all that it is given.
class Translator {
 public:
  /// Throws `Failure` for a name in `--hex` that no field has.
  Translator(const SchemaPool& pool, const MessageDescriptor& type, const Options& options);

  [[nodiscard]] const MessageDescriptor& type() const { return *type_; }
  [[nodiscard]] Extensions extensions() const;
  [[nodiscard]] Types types() const;

  /// False for the well-known types that JSON writes as an array, a string or a number.
  [[nodiscard]] bool is_json_object() const;

  /// Encodes text or JSON. Throws `BadInput`.
  std::string parse(std::string_view text, TextPlace start);

  Result<void> validate(Bytes bytes, bool partial) const;
  /// The message lasts until the next call that takes or gives one.
  Result<MessageRef> decode(Bytes bytes, bool partial);

  /// The first field of a valid message that the schema lacks. One inside an Any counts unless the
  /// output is text that keeps the Any's bytes.
  [[nodiscard]] std::optional<Unknown> first_unknown(const MessageDescriptor& type,
                                                     Bytes bytes) const;

  /// These throw `BadInput`.
  [[nodiscard]] std::string canonical(MessageView message) const;
  void write_text(MessageView message, const std::function<void(std::string_view)>& write) const;
  [[nodiscard]] std::string json(MessageView message, int indent) const;
  /// One value of a field of `owner`, or a whole map.
  [[nodiscard]] std::string json(const MessageDescriptor& owner, const FieldDescriptor& field,
                                 const detail::Datum& value, bool whole_map) const;

 private:
  [[nodiscard]] std::string encode(MessageView message, bool canonical) const;
  [[nodiscard]] JsonOptions json_options(int indent) const;

  const SchemaPool* pool_;
  const MessageDescriptor* type_;
  const Options* options_;
  std::shared_ptr<const std::string> hex_names_;  ///< It stays in place if this object moves.
  HexFields hex_fields_;
  Arena arena_;
};

/// UTF-8 text as a string of JSON, and back.
std::string json_string(std::string_view text);
std::string text_of_json_string(std::string_view quoted);

}
