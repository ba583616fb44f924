// The general encoder, written once for all messages. It serves canonical output and output in
// pieces, and explains the failures of the quick encoder.
#pragma once

#include "../../options.hpp"
#include "../read/field_list.hpp"
#include "pass_through.hpp"

namespace wirespan::inline WIRESPAN_ABI {

namespace detail {

template <class = CompiledOnce>
WIRESPAN_NOINLINE Result<void> validate_required(
    Instance message, std::uint64_t size, const EncodeOptions& options,
    Walk::ForExtensions for_extensions = &walk_extensions<>) {
  if (options.partial) return {};
  Walk walk({size, false, options.extensions}, for_extensions);
  if (walk.fields(message, depth_ceiling, {})) return {};
  return walk.error();
}

/// Runs twice. `measure` checks the message and notes the size of each sub-message, in the order
/// in which `write` needs them, so that both are linear at any depth.
template <bool Canonical>
class GeneralEncoder {
 public:
  /// Without an arena for the sizes it can only measure.
  GeneralEncoder(Instance root, const EncodeOptions& options, Arena* for_sizes)
      : root_(root), options_(options), for_sizes_(for_sizes) {}

  /// The size of the encoding. `buffer` is where it will go, which the message must not refer to.
  Result<std::size_t> measure(std::span<const Byte> buffer = {}) {
    Output counter;
    counter.guard(buffer);
    SharedSizes shared;
    shared_sizes_ = &shared;
    bool good = run(counter);
    shared_sizes_ = nullptr;
    if (good && for_sizes_ != nullptr && std::exchange(skipped_shared_, false)) {
      sizes_ = {};
      good = run(counter = Output());
    }
    if (!good) return Error(code_, details_);
    return static_cast<std::size_t>(counter.size());
  }

  /// Requires that `measure` has succeeded.
  Result<void> write(Output& out) {
    measuring_ = false;
    if constexpr (Canonical) out.copy_from(scratch_);
    const bool good = run(out);
    out.flush();
    if (!good) return Error(code_, details_);
    if (out.fault() != ErrorCode::ok) return Error(out.fault());
    return {};
  }

 private:
  bool run(Output& out) {
    out_ = &out;
    const bool good = may_read(root_.object, root_.type->layout.size) &&
                      fields(root_, clamp_depth(options_.max_depth));
    out_ = nullptr;
    return good;
  }

  bool fail(ErrorCode code) {
    code_ = code;
    return false;
  }

  bool may_read(const void* data, std::size_t size) {
    return out_->may_read(data, size) || fail(ErrorCode::buffer_in_use);
  }

  bool still_good() {
    const ErrorCode fault = out_->fault();
    if (fault == ErrorCode::buffer_in_use || fault == ErrorCode::io_failure) return fail(fault);
    return out_->size() <= max_message_size || fail(ErrorCode::too_large);
  }

  bool fields(Instance message, int depth) {
    if constexpr (Canonical) {
      for (const FieldDescriptor& field : message.type->fields) {
        if (field.shape >= Shape::repeated && !may_read_elements(field, message.view(field)))
          return false;
      }
      const View unknown = message.unknown_fields();
      if (!may_read(unknown.data, unknown.size)) return false;
      FieldList list(message, options_.extensions, scratch_, depth);
      if (list.fault != ErrorCode::ok) return fail(list.fault);
      const bool as_items = message.type->message_set;
      for (ListedField listed{}; list.next(listed);) {
        const FieldDescriptor& field = *listed.field;
        if (!(as_items ? item(field, listed.owner.get(field).message, depth)
                       : values(listed.owner, field, depth))) {
          return false;
        }
      }
      list.for_each_unknown(scratch_,
                            [&](const RawField& field) { unknown_field(field, as_items); });
    } else {
      for (const FieldDescriptor& field : message.type->fields) {
        if (!values(message, field, depth)) return false;
      }
      write_unknown_fields(*out_, *message.type, message.unknown_fields());
    }
    return still_good();
  }

  bool may_read_elements(const FieldDescriptor& field, View view) {
    return view.size == 0 ||
           may_read(view.data, view.size * (view.is_wire() ? 1 : stride_of(field)));
  }

  bool values(Instance message, const FieldDescriptor& field, int depth) {
    if (field.shape < Shape::repeated) {
      return !message.has(field) || value(field, message.get(field), depth);
    }
    const View view = message.view(field);
    if (view.size == 0) return true;
    if (!may_read_elements(field, view)) return false;
    if (view.is_wire() && !Canonical) {
      write_wire_field(*out_, field, view);
    } else if (is_scalar(field.type)) {
      write_numbers(*out_, field, view);
    } else if (field.shape == Shape::map) {
      return entries(field, view, depth);
    } else {
      ElementCursor cursor(field, view);
      std::uint32_t index = 0;
      for (Datum element; cursor.next(element); ++index) {
        if (!value(field, element, depth, index)) return false;
      }
    }
    return true;
  }

  WIRESPAN_NOINLINE bool entries(const FieldDescriptor& map, View view, int depth) {
    const EntryLayout layout(map);
    const auto entry = [&](const EntryData& data, std::size_t index) {
      const bool good = nested(tag_of(map), depth, [&] {
        return value(layout.key, data.key, depth - 1) &&
               value(layout.value, data.value, data.value.message.data != nullptr ? depth - 1 : 1);
      });
      if (!good) details_.prepend(step_into(map, static_cast<std::uint32_t>(index)));
      return good;
    };
    if constexpr (Canonical) {
      const Scratch::Scope scope(scratch_);
      const SortedEntries sorted(map, view, scratch_);
      for (std::size_t i = 0; i < sorted.size(); ++i) {
        const NumberedEntry data = sorted[i];
        if (!entry(data, data.position)) return false;
      }
    } else {
      EntryCursor cursor(map, view);
      std::size_t index = 0;
      for (EntryData data; cursor.next(data); ++index) {
        if (!entry(data, index)) return false;
      }
    }
    return true;
  }

  bool value(const FieldDescriptor& field, const Datum& datum, int depth,
             std::uint32_t index = PathStep::no_index) {
    bool good = true;
    if (field.type == FieldType::message) {
      good = nested(tag_of(field), depth, [&] { return child(field, datum.message, depth - 1); });
    } else {
      const bool checked = field.type == FieldType::string && !field.has(Rule::unchecked_utf8);
      good = may_read(datum.text.data(), datum.text.size()) &&
             (datum.text.size() <= max_message_size || fail(ErrorCode::too_large)) &&
             (!checked || !measuring_ || is_utf8(first_byte(datum.text), datum.text.size()) ||
              fail(ErrorCode::invalid_utf8));
      write_raw_field(
          *out_, {field.number, field.wire_type, bits_to_wire(field.type, datum.bits), datum.text});
    }
    if (!good) details_.prepend(step_into(field, index));
    return good;
  }

  bool child(const FieldDescriptor& field, View view, int depth) {
    const MessageDescriptor& type = *field.message();
    if (view.data != nullptr &&
        !may_read(view.data, view.is_wire() ? view.size : type.layout.size)) {
      return false;
    }
    if (view.is_wire() && !Canonical) return write_fragments(*out_, view), true;
    if (shared_sizes_ == nullptr || out_->size() <= SharedSizes::worthwhile || view.is_wire())
      return contents(type, view, depth);
    return measure_once(type, view, depth);
  }

  bool contents(const MessageDescriptor& type, View view, int depth) {
    const auto write_fields = [&](Instance instance) { return fields(instance, depth); };
    if constexpr (Canonical) {
      return with_instance(type, view, scratch_, write_fields);
    } else {
      return write_fields(
          {&type, static_cast<const Byte*>(view.data != nullptr ? view.data
                                                                : type.layout.default_instance)});
    }
  }

  WIRESPAN_NOINLINE bool measure_once(const MessageDescriptor& type, View view, int depth) {
    const SharedSizes::Key key{view.data, &type, depth};
    if (const std::uint64_t size = shared_sizes_->find(key)) {
      skipped_shared_ = true;
      out_->count(size);
      return still_good();
    }
    const std::uint64_t before = out_->size();
    if (!contents(type, view, depth)) return false;
    shared_sizes_->note(key, out_->size() - before);
    return true;
  }

  /// Writes `open(size)` and then `body()`. While measuring, their order does not matter.
  bool sized(auto open, auto body) {
    if (!measuring_) {
      const std::span<const std::uint32_t> sizes = sizes_.items();
      open(next_size_ < sizes.size() ? sizes[next_size_++] : 0);
      return body();
    }
    const std::size_t slot = sizes_.items().size();
    if (for_sizes_ != nullptr) sizes_.add(*for_sizes_, 0);
    const std::uint64_t before = out_->size();
    if (!body()) return false;
    const std::uint64_t size = out_->size() - before;
    if (for_sizes_ != nullptr) sizes_.items()[slot] = static_cast<std::uint32_t>(size);
    open(size);
    return true;
  }

  bool nested(std::uint32_t tag, int depth, auto body) {
    if (depth <= 0) return fail(ErrorCode::too_deep);
    if (!sized([&](std::uint64_t size) { out_->open(tag, size); }, body)) return false;
    out_->close(tag);
    return true;
  }

  bool item(const FieldDescriptor& extension, View view, int depth) {
    if (depth <= 1) return fail(ErrorCode::too_deep);
    const auto open = [&](std::uint64_t size) {
      open_message_set_item(*out_, extension.number, size);
    };
    if (!sized(open, [&] { return child(extension, view, depth - 2); })) return false;
    out_->close(message_set_item_tag);
    return true;
  }

  /// Writes an unknown field with the shortest tags, lengths and varints, inside groups too.
  void unknown_field(const RawField& field, bool as_item) {
    if (as_item && field.wire_type == WireType::length_delimited) {
      open_message_set_item(*out_, field.number, field.payload.size());
      out_->payload(range_of(field.payload));
      return out_->close(message_set_item_tag);
    }
    if (field.wire_type != WireType::group) return write_raw_field(*out_, field);
    const std::uint32_t tag = make_tag(field.number, WireType::group);
    out_->varint(tag);
    Range rest = range_of(field.payload);
    for (Record inner{};
         rest.size() != 0 && read_flat_record(rest.begin, rest.end, inner) == ErrorCode::ok;
         rest.begin = inner.end) {
      const WireType type = wire_type_of(inner.tag);
      if (type == WireType::group || type == WireType::end_group) {
        out_->varint(inner.tag);
      } else {
        write_raw_field(*out_, to_raw_field(inner));
      }
    }
    out_->close(tag);
  }

  Instance root_;
  EncodeOptions options_;
  Arena* for_sizes_;
  std::conditional_t<Canonical, Scratch, Nothing> scratch_;
  SharedSizes* shared_sizes_ = nullptr;
  bool skipped_shared_ = false;  ///< Then `sizes_` has gaps.
  Output* out_ = nullptr;
  bool measuring_ = true;
  ScratchList<std::uint32_t> sizes_;
  std::size_t next_size_ = 0;
  ErrorCode code_ = ErrorCode::ok;
  ErrorDetails details_;
};

/// Encodes into the `Result<Output*>` that `prepare(size)` gives, and returns the size. Nothing is
/// written unless the message is good. `buffer` is as for `measure`.
template <bool Canonical, class Prepare>
Result<std::size_t> encode_generally(Instance message, const EncodeOptions& options,
                                     std::span<const Byte> buffer, Prepare prepare) {
  Arena for_sizes;
  GeneralEncoder<Canonical> encoder(message, options, &for_sizes);
  const Result<std::size_t> size = encoder.measure(buffer);
  if (!size) return size;
  if (const auto complete = validate_required(message, *size, options); !complete)
    return complete.error();
  const Result<Output*> out = prepare(*size);
  if (!out) return out.error();
  if (const auto written = encoder.write(**out); !written) return written.error();
  return size;
}

}
}
