// Schemas that are known only at run time. It needs only the standard library. For an Any of a
// well-known type without a pool, see well_known_types.hpp.
#pragma once

#include "dynamic.hpp"
#include "internal/pool/loader.hpp"

namespace wirespan::inline WIRESPAN_ABI {

/// Names a declaration of a pool, for the length of one call.
class DeclarationKey {
 public:
  DeclarationKey(const FileDescriptor& file) : DeclarationKey(&file, "File") {}
  DeclarationKey(const MessageDescriptor& type) : DeclarationKey(&type, "Message") {}
  DeclarationKey(const FieldDescriptor& field) : DeclarationKey(&field, "Field") {}
  DeclarationKey(const ExtensionDescriptor& extension) : DeclarationKey(extension.field()) {}
  DeclarationKey(const EnumDescriptor& type) : DeclarationKey(&type, "Enum") {}
  DeclarationKey(const EnumValue& value) : DeclarationKey(&value, "EnumValue") {}
  DeclarationKey(const ServiceDescriptor& service) : DeclarationKey(&service, "Service") {}
  DeclarationKey(const MethodDescriptor& method) : DeclarationKey(&method, "Method") {}

  static DeclarationKey oneof_of(const FieldDescriptor& member) { return {member.oneof, "Oneof"}; }

 private:
  friend class SchemaPool;
  DeclarationKey(const void* address, const char* kind) : address_(address), kind_(kind) {}

  const void* address_;
  const char* kind_;
};

/// The types of some descriptor sets. It never changes, so threads may share it. Copies are cheap
/// and share the types, which last until the last copy is gone. Every `find` takes a full name and
/// constant time, and gives null if there is no such declaration.
class SchemaPool {
 public:
  /// A pool of nothing.
  SchemaPool() = default;

  /// Loads encoded `FileDescriptorSet`s, as `protoc --include_imports -o` writes them. They are
  /// untrusted and are not borrowed. Files may come in any order, and in several sets.
  static Result<SchemaPool, SchemaError> load(std::span<const Bytes> sets) {
    const auto contents = std::make_shared<detail::PoolContents>();
    detail::PoolLoader loader(*contents);
    if (!loader.load(sets)) return loader.error();
    SchemaPool pool;
    pool.contents_ = contents;
    return pool;
  }

  /// The same for one set, which may be a temporary.
  template <class = void>
  static Result<SchemaPool, SchemaError> load(detail::BytesArgument set) {
    const Bytes bytes = set;
    return load(std::span(&bytes, 1));
  }

  /// These list in the order of the files. The entries of maps are not among the messages.
  [[nodiscard]] std::span<const FileDescriptor> files() const& {
    return contents_ ? contents_->files.items : std::span<const FileDescriptor>();
  }
  [[nodiscard]] std::span<const MessageDescriptor> messages() const& {
    return list(&Contents::messages);
  }
  [[nodiscard]] std::span<const EnumDescriptor> enums() const& { return list(&Contents::enums); }
  [[nodiscard]] std::span<const ServiceDescriptor> services() const& {
    return list(&Contents::services);
  }
  [[nodiscard]] Extensions extensions() const& { return list(&Contents::extensions); }

  [[nodiscard]] const FileDescriptor* find_file(std::string_view name) const& {
    return contents_ ? contents_->files.find(name) : nullptr;
  }
  [[nodiscard]] const MessageDescriptor* find_message(std::string_view name) const& {
    return find(name, detail::Symbol::message, messages());
  }
  [[nodiscard]] const EnumDescriptor* find_enum(std::string_view name) const& {
    return find(name, detail::Symbol::enumeration, enums());
  }
  [[nodiscard]] const ServiceDescriptor* find_service(std::string_view name) const& {
    return find(name, detail::Symbol::service, services());
  }
  [[nodiscard]] const ExtensionDescriptor* find_extension(std::string_view name) const& {
    return find(name, detail::Symbol::extension, extensions());
  }
  [[nodiscard]] const ExtensionDescriptor* find_extension(const MessageDescriptor& extendee,
                                                          std::uint32_t number) const& {
    return detail::find_extension(extensions(), extendee, number);
  }

  /// For an operation's `.types` and `.extensions`, on compiled messages too.
  operator Types() const& {
    Types all;
    if (contents_) all.loaded = &contents_->types;
    return all;
  }
  operator Extensions() const& { return extensions(); }
  operator Types() const&& = delete;                       // Would dangle: name the pool.
  operator Extensions() const&& = delete;                  // Would dangle: name the pool.
  void files() const&& = delete;                           // Would dangle: name the pool.
  void messages() const&& = delete;                        // Would dangle: name the pool.
  void enums() const&& = delete;                           // Would dangle: name the pool.
  void services() const&& = delete;                        // Would dangle: name the pool.
  void extensions() const&& = delete;                      // Would dangle: name the pool.
  void find_file(std::string_view) const&& = delete;       // Would dangle: name the pool.
  void find_message(std::string_view) const&& = delete;    // Would dangle: name the pool.
  void find_enum(std::string_view) const&& = delete;       // Would dangle: name the pool.
  void find_service(std::string_view) const&& = delete;    // Would dangle: name the pool.
  void find_extension(std::string_view) const&& = delete;  // Would dangle: name the pool.
  void find_extension(const MessageDescriptor&, std::uint32_t) const&& = delete;  // Likewise.
  void options(DeclarationKey) const&& = delete;  // Would dangle: name the pool.

  /// A declaration's options, as an encoded `FieldOptions` or its like. They are empty if it has
  /// none, or is not this pool's.
  [[nodiscard]] Bytes options(DeclarationKey key) const& {
    if (!contents_) return {};
    const auto found = contents_->options.find(key.address_);
    return found != contents_->options.end() ? Bytes(found->second) : Bytes();
  }

  /// The values of one of those options, in the arena: none if it is not given, and one at most
  /// unless it is repeated. It is named as "deprecated" or "google.api.field_behavior". It fails
  /// with `no_such_field` if the pool does not declare it for this kind of declaration, which takes
  /// descriptor.proto; with `wrong_type` if the declaration is not this pool's; and as `decode`
  /// does.
  Result<std::span<const Value>> option(DeclarationKey key, std::string_view name,
                                        Arena& arena) const {
    if (!contents_ || !contents_->arena.holds(key.address_))
      return Error(ErrorCode::wrong_type, {.subject = "of declaration: it is not from this pool"});
    const std::string type_name =
        std::string("google.protobuf.").append(key.kind_).append("Options");
    const MessageDescriptor* const type = find_message(type_name);
    const FieldDescriptor* field = type != nullptr ? type->find(name) : nullptr;
    const ExtensionDescriptor* const custom = field == nullptr ? find_extension(name) : nullptr;
    if (type != nullptr && custom != nullptr && custom->extends(*type)) field = &custom->field();
    if (field == nullptr)
      return Error(ErrorCode::no_such_field,
                   {.subject = "in", .type_name = type_name, .fleeting = true});
    const DecodeOptions settings{.partial = true, .extensions = extensions()};
    Result<MessageRef> owner = decode(*type, options(key), arena, settings);
    if (owner && custom != nullptr) owner = get_extension(*owner, *custom, arena, settings);
    if (!owner) return owner.error();
    if (field->shape >= Shape::repeated) return owner->elements(*field, arena);
    if (!owner->is_set(*field)) return std::span<const Value>();
    return std::span<const Value>(arena.make(*owner->get(*field)), 1);
  }

 private:
  using Contents = detail::PoolContents;

  template <class Item>
  [[nodiscard]] std::span<const Item> list(std::span<Item> Contents::* member) const {
    return contents_ ? (*contents_).*member : std::span<Item>();
  }

  template <class Item>
  [[nodiscard]] const Item* find(std::string_view name, detail::Symbol::Kind kind,
                                 std::span<const Item> items) const {
    return contents_ ? contents_->find(name, kind, items) : nullptr;
  }

  std::shared_ptr<const Contents> contents_;
};

}
