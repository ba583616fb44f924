// A map as it is compared, hashed and printed.
#pragma once

#include "cursors.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

struct NumberedEntry : EntryData {
  std::uint32_t position;  ///< As written.
};

/// A map's entries in key order, the last for each key. They take up to eight times the map's bytes
/// in the arena, however short they are.
class SortedEntries {
 public:
  WIRESPAN_NOINLINE SortedEntries(const FieldDescriptor& map, View view, Arena& arena) {
    EntryCursor cursor(map, view);
    value_type_ = cursor.layout.value.type;
    has_text_keys_ = !is_scalar(cursor.layout.key.type);
    sign_ = is_signed(cursor.layout.key.type) ? std::uint64_t{1} << 63 : 0;
    std::size_t capacity = view.is_wire() ? few : view.size;
    items_ = static_cast<Item*>(arena.allocate(capacity, sizeof(Item)));
    std::uint32_t position = 0;
    for (EntryData entry; cursor.next(entry); ++position) {
      if (position == few && view.is_wire()) {
        capacity = capacity_for(map, view);
        items_ = static_cast<Item*>(
            std::memcpy(arena.allocate(capacity, sizeof(Item)), items_, few * sizeof(Item)));
      }
      if (size_ == capacity) sort();
      if (size_ == capacity) break;  // The bytes have changed.
      Item& item = *new (items_ + size_++)
                       Item{entry.key.text.data(),
                            has_text_keys_ ? entry.key.text.size() : entry.key.bits ^ sign_,
                            {},
                            position};
      store_value(value_type_, item.value, entry.value);
    }
    sort();
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  NumberedEntry operator[](std::size_t index) const {
    const Item& item = items_[index];
    const Datum key =
        has_text_keys_ ? Datum{.text = item.text()} : Datum{item.size_or_bits ^ sign_};
    return {{key, load_value(value_type_, item.value)}, item.position};
  }

 private:
  static constexpr std::size_t few = 16;

  struct Item {
    const char* key_text;
    std::uint64_t size_or_bits;
    Byte value[16];
    std::uint32_t position;

    [[nodiscard]] std::string_view text() const {
      return {key_text, static_cast<std::size_t>(size_or_bits)};
    }
  };

  /// Only about 16,384 keys have an entry of under six bytes, so dropping superseded entries always
  /// frees a sixth of this.
  static std::size_t capacity_for(const FieldDescriptor& map, View view) {
    std::size_t count = 0;
    ElementCursor cursor(map, view);
    for (Datum entry; cursor.next(entry);) ++count;
    return std::clamp<std::size_t>(count, few, view.size / 5 + 20'000);
  }

  [[nodiscard]] std::strong_ordering order(const Item& a, const Item& b) const {
    return has_text_keys_ ? a.text() <=> b.text() : a.size_or_bits <=> b.size_or_bits;
  }

  void sort() {
    std::sort(items_, items_ + size_, [this](const Item& a, const Item& b) {
      const std::strong_ordering keys = order(a, b);
      return std::is_neq(keys) ? std::is_lt(keys) : a.position > b.position;
    });
    const Item* const end =
        std::unique(items_, items_ + size_,
                    [this](const Item& a, const Item& b) { return std::is_eq(order(a, b)); });
    size_ = static_cast<std::size_t>(end - items_);
  }

  Item* items_;
  std::size_t size_ = 0;
  std::uint64_t sign_;
  FieldType value_type_;
  bool has_text_keys_;
};

}
