// Unknown fields that grow in amortised constant time, although their view has no form for that.
#pragma once

#include "../wire/arena_output.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// The runs of bytes in one arena that have room after them: the few that were added to last.
class OpenRuns {
 public:
  /// What `write_present` and then `write_added` write, where the first would write `present`.
  /// There is no view if that is more than a message can hold.
  WIRESPAN_NOINLINE static Maybe<View> join(Arena& arena, View present,
                                            std::invocable<Output&> auto write_present,
                                            std::invocable<Output&> auto write_added) {
    void*& note = Access::state(arena).note;
    if (note == nullptr) note = new (arena.allocate(sizeof(OpenRuns))) OpenRuns;
    Run* const runs = static_cast<OpenRuns*>(note)->runs_;
    Run* const run =
        std::find_if(runs, runs + count - 1, [&](const Run& open) { return open.is(present); });
    Output added;
    write_added(added);
    if (!run->is(present) || added.size() > run->capacity - run->used) {
      Output before;
      write_present(before);
      const std::uint64_t needed = before.size() + added.size();
      if (needed > max_message_size) return {};
      const auto capacity = static_cast<std::uint32_t>(
          (std::min)(run->is(present) ? needed * 2 : needed, std::uint64_t{max_message_size}));
      *run = {static_cast<Byte*>(arena.allocate(capacity)), 0, capacity};
      run->add(write_present);
    }
    run->add(write_added);
    std::rotate(runs, run, run + 1);
    return runs->used == 0
               ? View{}
               : View::of_wire({runs->begin, runs->begin + runs->used}, runs->begin + runs->used);
  }

 private:
  static constexpr std::size_t count = 16;

  /// `used` is the high-water mark over all copies of the view, as in an `ArrayHeader`.
  struct Run {
    Byte* begin = nullptr;
    std::uint32_t used = 0;
    std::uint32_t capacity = 0;

    [[nodiscard]] bool is(View view) const {
      return view.is(View::adjacent) && view.data == begin && view.size == used;
    }

    void add(auto& write) {
      Output out({begin + used, capacity - used});
      write(out);
      used += static_cast<std::uint32_t>((std::min)(out.size(), std::uint64_t{capacity - used}));
    }
  };

  Run runs_[count];  ///< The last one used comes first.
};

}
