// One type's messages, from and to each format. Between the two they are binary.
#pragma once

#include <functional>
#include <memory>
#include <wirespan/parsing.hpp>
#include <wirespan/schema_pool.hpp>

#include "options.hpp"
#include "unknown.hpp"

namespace wirespan::cli {

/// It borrows all that it is given.
class Translator {
 public:
  /// Throws `Failure` for a name in `--hex` that no field has.
  Translator(const SchemaPool& pool, const MessageDescriptor& type, const Options& options);

  [[nodiscard]] const MessageDescriptor& type() const { return *type_; }
  [[nodiscard]] Extensions extensions() const;
  [[nodiscard]] Types types() const;

  /// Encodes text or JSON that begins on this line of its file. Throws `BadInput`.
  std::string parse(std::string_view text, std::uint64_t first_line);

  Result<void> validate(Bytes bytes, bool partial) const;
  /// The message lasts until the next call that takes or gives one.
  Result<MessageRef> decode(Bytes bytes, bool partial);

  /// The first field of a valid message that the schema lacks. One inside an Any counts unless the
  /// output is text that keeps the Any's bytes.
  [[nodiscard]] std::optional<Unknown> first_unknown(Bytes bytes) const;

  /// These throw `BadInput`.
  [[nodiscard]] std::string canonical(MessageView message) const;
  void write_text(MessageView message, const std::function<void(std::string_view)>& write) const;
  [[nodiscard]] std::string json(MessageView message, int indent) const;

 private:
  [[nodiscard]] std::string encode(MessageView message, bool canonical) const;

  const SchemaPool* pool_;
  const MessageDescriptor* type_;
  const Options* options_;
  std::shared_ptr<const std::string> hex_names_;  ///< It stays in place if this object moves.
  HexFields hex_fields_;
  Arena arena_;
};

}
