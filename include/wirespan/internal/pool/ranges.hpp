// The numbers that a message reserves, or keeps for extensions. A pool and the generator both ask
// here.
#pragma once

#include <algorithm>
#include <vector>

#include "descriptor_proto.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

class NumberRanges {
 public:
  NumberRanges() = default;
  explicit NumberRanges(Repeated<proto::Numbers> ranges) {
    for (const proto::Numbers range : ranges) sorted_.push_back(range);
    std::sort(sorted_.begin(), sorted_.end(), [](auto a, auto b) { return a.start < b.start; });
    for (std::size_t i = 1; i < sorted_.size(); ++i)
      sorted_[i].end = (std::max)(sorted_[i].end, sorted_[i - 1].end);
  }

  [[nodiscard]] bool have(std::int32_t number) const {
    const auto after = std::partition_point(sorted_.begin(), sorted_.end(),
                                            [number](auto range) { return range.start <= number; });
    return after != sorted_.begin() && number < (after - 1)->end;
  }

  /// Those that a field can have, with ranges that meet joined.
  [[nodiscard]] std::vector<NumberRange> joined() const {
    std::vector<NumberRange> ranges;
    for (const proto::Numbers range : sorted_) {
      if (range.end <= (std::max)(range.start, 1)) continue;
      const NumberRange next{static_cast<std::uint32_t>((std::max)(range.start, 1)),
                             static_cast<std::uint32_t>(range.end - 1)};
      if (ranges.empty() || ranges.back().last + 1 < next.first) ranges.push_back(next);
      ranges.back().last = next.last;
    }
    return ranges;
  }

 private:
  std::vector<proto::Numbers> sorted_;
};

}
