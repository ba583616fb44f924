// Unknown fields as they are compared and hashed.
#pragma once

#include "field_list.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Unknown fields by number and wire type. Only among fields that share both does order count.
class SortedUnknown {
 public:
  WIRESPAN_NOINLINE SortedUnknown(const FieldList& fields, Scratch& scratch) {
    const auto write_all = [&](Output& out) {
      fields.for_each_unknown(scratch, [&](const RawField& field) { write_raw_field(out, field); });
    };
    Output counter;
    write_all(counter);
    const auto size = static_cast<std::size_t>(counter.size());
    Byte* const bytes = static_cast<Byte*>(scratch.allocate(size));
    Output out({bytes, size});
    write_all(out);
    sort({bytes, bytes + (std::min)(out.size(), counter.size())}, scratch);
  }

  SortedUnknown(Bytes group, Scratch& scratch) { sort(range_of(group), scratch); }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Gives each field in turn.
  WIRESPAN_NOINLINE RawField next() {
    Record record{};
    if (!read_record(rest_.begin + (order_ != nullptr ? *order_++ : 0), rest_.end, record))
      return {};
    if (order_ == nullptr) rest_.begin = record.end;
    return to_raw_field(record);
  }

 private:
  /// Fields that are in order already take no memory.
  WIRESPAN_NOINLINE void sort(Range bytes, Scratch& scratch) {
    rest_ = bytes;
    bool sorted = true;
    Record record{};
    std::uint32_t last_tag = 0;
    for (const Byte* p = bytes.begin; read_record(p, bytes.end, record); p = record.end, ++size_) {
      sorted &= std::exchange(last_tag, record.tag) <= record.tag;
    }
    if (sorted) return;
    auto* const starts =
        static_cast<std::uint32_t*>(scratch.allocate(size_, sizeof(std::uint32_t)));
    std::size_t count = 0;
    for (const Byte* p = bytes.begin; count != size_ && read_record(p, bytes.end, record);
         p = record.end)
      starts[count++] = static_cast<std::uint32_t>(p - bytes.begin);
    size_ = count;
    std::sort(starts, starts + size_, [bytes](std::uint32_t a, std::uint32_t b) {
      return std::pair(tag_at(bytes.begin + a, bytes.end), a) <
             std::pair(tag_at(bytes.begin + b, bytes.end), b);
    });
    order_ = starts;
  }

  Range rest_{};
  const std::uint32_t* order_ = nullptr;  ///< Offsets, if the fields were out of order.
  std::size_t size_ = 0;
};

}
