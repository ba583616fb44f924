// What a pool holds once it is loaded, and why it could not be.
#pragma once

#include <unordered_map>

#include "../base/path_error.hpp"
#include "../base/scratch.hpp"
#include "../formats/names.hpp"

namespace wirespan::inline WIRESPAN_ABI {

struct FileDescriptor {
  std::string_view name;  ///< As it is imported.
  std::string_view package;
};

struct MethodDescriptor {
  std::string_view name;  ///< Within its service.
  const MessageDescriptor* request;
  const MessageDescriptor* response;
  bool client_streaming;
  bool server_streaming;
};

struct ServiceDescriptor {
  std::string_view name;
  std::span<const MethodDescriptor> methods;  ///< As declared.

  detail::Index by_name{};

  /// The method with this name, or null.
  [[nodiscard]] const MethodDescriptor* find(std::string_view method_name) const {
    return by_name.find(methods, method_name, [method_name](const MethodDescriptor& method) {
      return method.name == method_name;
    });
  }
};

/// Why descriptor sets are not a schema. It owns what it says.
class SchemaError : public detail::PathError {
 public:
  SchemaError() = default;
  /// `message()` is such as `shop/order.proto: shop.Order.total: no file declares the type
  /// ".Money"`.
  SchemaError(std::string_view cause, std::string_view file, std::string_view declaration)
      : PathError(ErrorCode::wrong_type,
                  detail::joined(file, file.empty() ? "" : ": ", declaration,
                                 declaration.empty() ? "" : ": ", cause),
                  declaration),
        file_(file) {}

  /// The file at fault, or "" if a set as a whole is.
  [[nodiscard]] std::string file() const { return file_; }
  /// The full name of the declaration at fault, or "".
  [[nodiscard]] std::string declaration() const { return path(); }

 private:
  std::string file_;
};

namespace detail {

/// Something with a full name, and its place in the list of its kind.
struct Symbol {
  enum Kind : std::uint8_t { message, map_entry, enumeration, extension, service };

  std::string_view name;
  Kind kind;
  std::uint32_t file;
  std::size_t place;
};

/// All of it but `options` lies in the arena.
struct PoolContents {
  Scratch arena;
  NamedList<FileDescriptor> files;
  NamedList<Symbol> symbols;
  std::span<MessageDescriptor> messages;
  std::span<EnumDescriptor> enums;
  std::span<ExtensionDescriptor> extensions;
  std::span<ServiceDescriptor> services;
  NamedList<MessageDescriptor> types;  ///< The messages again, for an Any.
  /// Encoded, by the address of the declaration; for a oneof, of its name.
  std::unordered_map<const void*, std::string_view> options;

  template <class Item>
  [[nodiscard]] const Item* find(std::string_view name, Symbol::Kind kind,
                                 std::span<Item> list) const {
    const Symbol* const found = symbols.find(name);
    return found != nullptr && found->kind == kind ? &list[found->place] : nullptr;
  }
};

}
}
