// How much a message type can hold, and from that, how much code is made for it.
//
// Every job can be done by tables. Typed code is quicker but slow to compile, so it is made for
// the whole of a type only where that type reaches few fields. It never changes a result, which is
// why files that choose differently can share a program.
#pragma once

#include "table.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// A generated schema states it for each message. The numbers are bounds from above, and stop
/// growing where they are too large for any typed code.
struct Reach {
  static constexpr std::uint32_t many = 1000;

  std::uint32_t fields = 0;  ///< Of the type, and of each that it can hold at any depth.
  std::uint32_t levels = 0;  ///< The types on the longest path from it that repeats none.
  bool may_lack_required = false;
};

template <class M>
concept Generated = requires { Schema<M>::reach; };

/// Text that differs for each C++ type, as the names of two tables may not. An address would do,
/// but under its sanitizers gcc cannot compare two at compile time.
template <class M>
constexpr std::string_view spelling_of() {
#if defined(__GNUC__) || defined(__clang__)
  return __PRETTY_FUNCTION__;
#else
  return __FUNCSIG__;
#endif
}

/// Finds the reach of a table by hand. Where its types are too many to search, the answer is the
/// largest, which costs only time.
class ReachSearch {
 public:
  template <class M>
  constexpr Reach from() {
    visit<M>(1);
    return found_;
  }

 private:
  static constexpr std::size_t capacity = 512;
  static constexpr std::uint32_t deepest = 100;

  template <class M>
  static constexpr std::uint32_t hash = hash_of(spelling_of<M>());

  template <class M>
  constexpr bool visit([[maybe_unused]] std::uint32_t level) {
    if constexpr (Generated<M>) {
      add(Schema<M>::reach);
    } else if constexpr (!std::is_void_v<M>) {
      for (std::size_t i = 0; i < count_; ++i) {
        if (hashes_[i] == hash<M> && names_[i] == spelling_of<M>()) return true;
      }
      if (count_ == capacity || level == deepest) {
        add({Reach::many, Reach::many, true});
        return true;
      }
      hashes_[count_] = hash<M>;
      names_[count_++] = spelling_of<M>();
      visit_rows(typename Schema<M>::Fields{}, level);
    }
    return true;
  }

  template <class... Fields>
  constexpr void visit_rows(Table<Fields...>, [[maybe_unused]] std::uint32_t level) {
    add({sizeof...(Fields), 1, !all({!has_rule(Fields::Facts::rules, Rule::required)...})});
    all({visit<std::conditional_t<Fields::Facts::type == FieldType::message,
                                  typename Fields::Facts::Value, void>>(level + 1)...});
  }

  constexpr void add(Reach more) {
    found_ = {found_.fields + more.fields, found_.levels + more.levels,
              found_.may_lack_required || more.may_lack_required};
  }

  Reach found_;
  std::uint32_t hashes_[capacity] = {};
  std::string_view names_[capacity] = {};
  std::size_t count_ = 0;
};

template <class M>
inline constexpr Reach reach_of = ReachSearch().from<M>();
template <Generated M>
inline constexpr Reach reach_of<M> = Schema<M>::reach;

template <class M>
inline constexpr bool can_lack_required = reach_of<M>.may_lack_required;

/// The tests define `WIRESPAN_TYPED_CODE` to try typed code on their large types, in any build.
#if defined(WIRESPAN_TYPED_CODE)
inline constexpr bool types_all = true;
#else
inline constexpr bool types_all = false;
#endif

/// Without an optimiser, or where size is the aim, typed code gains nothing.
#if defined(WIRESPAN_FOR_SPEED)
inline constexpr bool for_speed = true;
#else
inline constexpr bool for_speed = types_all;
#endif

/// The sources of the plugin's option `compiled` say so. They are compiled once, so they can afford
/// typed encoders for types of any reach. Validators that call each other across files would be
/// slower than the tables.
#if defined(WIRESPAN_COMPILING_CODECS)
inline constexpr bool compiles_codecs = true;
#else
inline constexpr bool compiles_codecs = false;
#endif

/// The largest reach, in fields, for which a job is typed at every level.
enum class Job : std::uint8_t { validating = 64, measuring = 32, writing = 160, owning = 48 };

/// Compilers limit how deep one template may lead to the next.
inline constexpr std::uint32_t most_typed_levels = 24;

template <Job J, class M>
inline constexpr bool is_small =
    (types_all || reach_of<M>.fields <= static_cast<std::uint32_t>(J)) &&
    reach_of<M>.levels <= most_typed_levels;

template <Job J, class M>
inline constexpr bool is_typed =
    for_speed && (is_small<J, M> || (compiles_codecs && J == Job::writing));

/// Whether the top level of an `M` gets code of its own, beside that for an `M` inside another.
/// Most of the types that a library compiles are never at the top.
template <class M>
inline constexpr bool has_own_top = for_speed && (!compiles_codecs || is_small<Job::validating, M>);

}
