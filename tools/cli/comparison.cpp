#include "comparison.hpp"

#include <wirespan/diff.hpp>

#include "fields.hpp"
#include "paths.hpp"
#include "schemas.hpp"
#include "source.hpp"

namespace wirespan::cli {
namespace {

Differ differ_for(const MessageDescriptor& type, const SchemaPool& pool, const Options& options) {
  const DiffOptions rules{.ignore = split_paths(options.ignored),
                          .unordered = split_paths(options.unordered),
                          .margin = options.margin,
                          .fraction = options.fraction,
                          .extensions = pool,
                          .types = pool,
                          .show_secrets = options.show_secrets};
  const auto differ = Differ::create(type, rules);
  if (differ) return *differ;
  // If a path is at fault, this finds its option and what may have been meant.
  detail::PathSet unused;
  detail::PathResolver resolver(unused, type, pool, pool);
  resolve_paths(resolver, "--ignore", rules.ignore, detail::PathUse::chosen);
  resolve_paths(resolver, "--unordered", rules.unordered, detail::PathUse::unordered);
  throw Failure(differ.error().message());
}

class Comparison {
 public:
  Comparison(const Options& options, const SchemaPool& pool, Output& output)
      : options_(options),
        output_(output),
        first_(pool, choose_type(pool, options), options),
        second_(pool, first_.type(), options),
        differ_(differ_for(first_.type(), pool, options)) {}

  bool run() {
    std::string kept;  // Each message after its length, so that short ones take little room.
    std::array<std::uint64_t, 2> counts{};
    read(0, [&](const Item& item, MessageView) {
      kept.append(varint(item.bytes.size())).append(item.bytes);
      ++counts[0];
    });
    Range rest = detail::range_of(kept);
    read(1, [&](const Item& item, MessageView message) {
      ++counts[1];
      std::uint64_t size = 0;
      if (!detail::take_varint(rest, size)) return;
      const detail::Byte* const first = std::exchange(rest.begin, rest.begin + size);
      compare(item, *first_.decode(detail::as_text(first, rest.begin), true), message);
    });
    if (counts[0] != counts[1])
      report("records: " + std::to_string(counts[0]) + " -> " + std::to_string(counts[1]) + '\n');
    if (has_damage_) throw BadInput("only the records that are whole were compared");
    return has_reported_;
  }

 private:
  void read(std::size_t file, std::invocable<const Item&, MessageView> auto use) {
    Input input(options_.files[file], options_, [this] { output_.flush(); });
    Window window(options_);
    const Reading reading =
        for_each_message(input, second_, options_, window, [&](const Item& item) {
          const auto message = second_.decode(item.bytes, options_.partial);
          if (!message) item.refuse(message.error());
          use(item, *message);
        });
    has_damage_ = has_damage_ || reading.has_damage;
  }

  void compare(const Item& item, MessageView before, MessageView after) {
    bool needs_mark = item.record != 0;
    const auto count = differ_.for_each(before, after, [&](const Difference& one) {
      if (std::exchange(needs_mark, false))
        report(std::string(record_mark) + std::to_string(item.record) + '\n');
      report(one.report());
    });
    if (!count.has_value()) throw Failure(count.error().message());
  }

  void report(const std::string& line) {
    has_reported_ = true;
    output_.write(line);
  }

  const Options& options_;
  Output& output_;
  Translator first_;
  Translator second_;
  Differ differ_;
  bool has_reported_ = false;
  bool has_damage_ = false;
};

}

bool compare_files(const Options& options, const SchemaPool& pool, Output& output) {
  if (options.files[0] == "-" && options.files[1] == "-")
    throw Failure("only one of the two files can be standard input");
  try {
    return Comparison(options, pool, output).run();
  } catch (const BadInput& fault) {
    output.flush();
    throw Failure(fault.what());
  }
}

}
