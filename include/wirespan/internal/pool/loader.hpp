// Loading a pool: all names first, and then each kind of declaration after those that it needs.
#pragma once

#include "enums.hpp"
#include "messages.hpp"
#include "redaction.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

class PoolLoader {
 public:
  explicit PoolLoader(PoolContents& target) : pool_(target), in_(target) {}

  bool load(std::span<const Bytes> sets) {
    if (!declared_.read(sets) || !load_enums() || !load_types() || !load_services() ||
        !list_types() || !list_extensions()) {
      return false;
    }
    redact_by_options();
    return true;
  }

  [[nodiscard]] const SchemaError& error() const { return in_.error; }

 private:
  bool load_enums() {
    pool_.enums = in_.array<EnumDescriptor>(declared_.enums.size());
    for (std::size_t i = 0; const auto& declared : declared_.enums) {
      EnumDescriptor& type = pool_.enums[i++];
      type.name = declared.name;
      const bool closed = declared_.open(declared).features.close(declared.source);
      types_.closed_enums.push_back(closed);
      if (!load_enum(in_, declared.source, closed, type, redacting_)) return false;
    }
    return true;
  }

  bool load_types() {
    types_.messages = pool_.messages = in_.array<MessageDescriptor>(declared_.messages.size());
    const auto entries = in_.array<MessageDescriptor>(declared_.map_entries.size());
    const auto holders = in_.array<MessageDescriptor>(declared_.extensions.size());
    types_.map_entries = entries;
    pool_.extensions = in_.array<ExtensionDescriptor>(holders.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (!messages_.load_entry(declared_.map_entries[i], entries[i])) return false;
    }
    for (std::size_t i = 0; i < pool_.messages.size(); ++i) {
      if (!messages_.load_message(declared_.messages[i], pool_.messages[i])) return false;
    }
    for (std::size_t i = 0; i < holders.size(); ++i) {
      if (!messages_.load_extension(declared_.extensions[i], holders[i], pool_.extensions[i]))
        return false;
    }
    return true;
  }

  bool load_services() {
    pool_.services = in_.array<ServiceDescriptor>(declared_.services.size());
    for (std::size_t i = 0; const auto& declared : declared_.services) {
      declared_.open(declared);
      const auto methods = in_.array<MethodDescriptor>(declared.source.method.size());
      ServiceDescriptor& service = pool_.services[i++] = {declared.name, methods};
      in_.keep_options(&service, declared.source.options);
      for (std::size_t k = 0; const proto::Method source : declared.source.method) {
        if (!load_method(source, methods[k++])) return false;
      }
      if (!in_.index_by_name(service.by_name, methods) ||
          !in_.has_each_once<MethodDescriptor>({methods, service.by_name})) {
        return false;
      }
    }
    return true;
  }

  bool load_method(const proto::Method& source, MethodDescriptor& method) {
    const auto find = [this](Bytes reference, const MessageDescriptor*& type) {
      const Symbol* const found = declared_.find_message(reference);
      return found != nullptr && (type = &pool_.messages[found->place], true);
    };
    method = {in_.keep(source.name), nullptr, nullptr, source.client_streaming,
              source.server_streaming};
    in_.keep_options(&method, source.options);
    return in_.enter(source.name) && find(source.input_type, method.request) &&
           find(source.output_type, method.response);
  }

  bool list_types() {
    for (std::size_t i = 0; i < pool_.messages.size(); ++i) {
      if (is_as_named(pool_.messages[i])) continue;
      declared_.open(declared_.messages[i]);
      return in_.refuse({"this well-known type has other fields"});
    }
    in_.place = {};
    pool_.types.items = pool_.messages;
    return in_.index_by_name(pool_.types.index, pool_.messages);
  }

  bool list_extensions() {
    const std::span<ExtensionDescriptor> all = pool_.extensions;
    if (all.empty()) return true;
    const auto by_number = [](const ExtensionDescriptor& known) {
      return std::array{hash_of(ExtensionKey{known.extendee().name, known.field().number})};
    };
    const auto by_name = [](const ExtensionDescriptor& known) {
      const std::string_view name = known.field().name;
      const std::string_view other = bracketed_name(known.extendee(), known.field());
      return std::array{hash_of(name), other != name ? hash_of(other) : 0};
    };
    Listing& listing = all[0].listing = {all.data(), all.size()};
    if (!in_.make_index(listing.by_number, all, by_number) ||
        !in_.make_index(listing.by_name, all, by_name))
      return false;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::uint32_t number = all[i].field().number;
      const ExtensionDescriptor& first = *find_extension(all, all[i].extendee(), number);
      if (&first == &all[i]) continue;
      declared_.open(declared_.extensions[i]);
      return in_.refuse(
          {"the number ", std::to_string(number), " is that of ", first.field().name, " too"});
    }
    return true;
  }

  void redact_by_options() {
    const MessageDescriptor* const root =
        pool_.find("google.protobuf.FieldOptions", Symbol::message, pool_.messages);
    if (root == nullptr || redacting_.empty()) return;
    const auto field_at = [this](const MessageDescriptor& type, std::uint32_t number) {
      if (const FieldDescriptor* const field = type.find(number)) return field;
      const ExtensionDescriptor* const known = find_extension(pool_.extensions, type, number);
      return known != nullptr ? &known->field() : nullptr;
    };
    const auto message_at = [&](const MessageDescriptor& type, std::uint32_t number) {
      const FieldDescriptor* const field = field_at(type, number);
      return field != nullptr ? field->message() : nullptr;
    };
    const auto redacts = [&](const MessageDescriptor& type, std::uint32_t number,
                             std::int32_t value) {
      const FieldDescriptor* const field = field_at(type, number);
      return field != nullptr && field->type == FieldType::enumeration &&
             redacting_.contains(field->enumeration->find(value));
    };
    for (FieldDescriptor* const field : messages_.fields_with_options) {
      if (proto::options_redact(*root, pool_.options[field], message_at, redacts))
        field->rules = field->rules | Rule::debug_redact;
    }
  }

  PoolContents& pool_;
  Loading in_;
  Declarations declared_{in_};
  FieldTypes types_{};
  MessageLoader messages_{in_, declared_, types_};
  RedactingValues redacting_;
};

}
