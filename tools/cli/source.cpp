#include "source.hpp"

#include <wirespan/json_records.hpp>
#include <wirespan/salvage.hpp>

#include "advice.hpp"
#include "frames.hpp"
#include "lines.hpp"

namespace wirespan::cli {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_blank(std::string_view text) { return text.find_first_not_of(blanks) == text.npos; }

bool is_record_mark(std::string_view line) {
  if (!line.starts_with(record_mark)) return false;
  line.remove_prefix(record_mark.size());
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  return digits != 0 && is_blank(line.substr(digits));
}

/// Calls `use(text, first_line)` with each record. What stands before the first mark is one if it
/// is more than comments.
void split_text(Input& input, Lines lines,
                std::invocable<std::string_view, std::uint64_t> auto use) {
  std::string text;
  std::uint64_t first_line = 1;
  bool begun = false;
  while (const auto line = lines.next()) {
    if (is_record_mark(*line)) {
      if (std::exchange(begun, true)) use(text, first_line);
      text.clear();
      first_line = lines.number() + 1;
    } else {
      begun = begun || (!is_blank(*line) && (*line)[line->find_first_not_of(blanks)] != '#');
      input.require_within_limit(text.size() + line->size());
      text.append(*line) += '\n';
    }
  }
  if (begun) use(text, first_line);
}

/// Thrown through the readers once the window has closed.
struct Enough {};

class Source {
 public:
  Source(Input& input, Translator& translator, const Options& options, Window& window,
         const std::function<void(const Item&)>& use)
      : input_(input),
        translator_(translator),
        options_(options),
        window_(window),
        use_(use),
        reading_{.has_records = options.reads_records()} {}

  Reading read() {
    try {
      if (!window_.is_closed()) read_all();
    } catch (const Enough&) {  // NOLINT(bugprone-empty-catch): it is no failure.
    }
    return reading_;
  }

 private:
  void read_all() {
    const bool is_one_by_order = options_.layout_given && !options_.reads_records();
    if (options_.from == Format::binary) {
      if (options_.skip_corrupt) return salvage_frames();
      options_.reads_records() ? read_frames() : read_binary();
    } else if (options_.from == Format::json && translator_.is_json_object() && !is_one_by_order) {
      read_json_objects();
    } else if (!options_.reads_records()) {
      read_one_text();
    } else {
      options_.from == Format::text ? read_text_records() : read_json_lines();
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw BadInput(place_of(input_, record_) + ": " + cause);
  }

  /// Counts a message, and delivers what `make()` gives if it is wanted.
  void deliver(std::invocable auto make, std::invocable<std::string_view> auto advise) {
    if (reading_.has_records) ++record_;
    if (!window_.admit()) return;
    try {
      const FrameView message = make();
      use_({message.payload, message.offset, record_});
    } catch (const BadInput& fault) {
      fail(fault.what() + advise(fault.what()));
    }
    if (window_.is_closed() && reading_.has_records) throw Enough();
  }

  void deliver_binary(const FrameView& frame) {
    const auto message = without_prefix(frame, options_.prefix);
    const auto make = [&] {
      if (!message) throw BadInput(message.error().message());
      return *message;
    };
    deliver(make, [&](std::string_view complaint) -> std::string {
      if (message && translator_.validate(message->payload, true)) return "";
      const Adviser adviser(translator_, options_);
      const std::string advice = reading_.has_records
                                     ? adviser.for_message(frame.payload)
                                     : adviser.for_file(frame.payload, input_.is_as_stored());
      if (!advice.empty()) return "; try" + advice;
      if (reading_.has_records) return "";
      if (complaint.find("looks like text") != complaint.npos)
        return "; try --from text or --from json";
      return advice_on_packing();
    });
  }

  void deliver_parsed(std::string_view text, TextPlace start) {
    std::string bytes;
    bool is_parsed = false;
    const auto make = [&] {
      bytes = translator_.parse(text, start);
      is_parsed = true;
      return FrameView{bytes};
    };
    deliver(make, [&](std::string_view /*complaint*/) {
      return !is_parsed && options_.from == Format::json_lines ? advice_on_json_line(text) : "";
    });
  }

  void read_binary() {
    const std::string file = input_.rest();
    deliver_binary({file});
  }

  /// To a parser the marks of records are comments, so it would merge the records.
  void read_one_text() {
    const std::string text = input_.rest();
    if (options_.from == Format::text && !options_.layout_given &&
        text.find(record_mark) != text.npos) {
      bool is_first = true;
      split_text(input_, Lines(input_, text), [&](std::string_view, std::uint64_t first_line) {
        if (std::exchange(is_first, false)) return;
        fail("a second record begins at line " + std::to_string(first_line - 1) +
             ": give --framing delimited or tfrecord, or --framing none if it is all one message");
      });
    }
    deliver_parsed(text, {});
  }

  void read_frames() {
    const auto refuse = [this](const std::string& cause) {
      ++record_;
      fail(cause);
    };
    try {
      const auto end =
          for_each_frame([this] { return input_.next(); }, options_.layout, options_.max_size,
                         [this](const FrameView& frame) { deliver_binary(frame); }, refuse);
      if (!end) refuse(end.error().message());
    } catch (const BadInput& fault) {
      throw BadInput(fault.what() + advice_on_packing());
    }
  }

  void salvage_frames() {
    const auto take = [this](const FrameView& frame) { deliver_binary(frame); };
    const auto report = [this](const Damage& damage) {
      reading_.has_damage = true;
      say(input_.name() + ": skipped " + std::to_string(damage.size) + " bytes after record " +
          std::to_string(record_) + ": " + damage.cause.message());
    };
    RecordSalvager salvager(options_.max_size);
    std::string last_fault;  // Of the compression or the armor, which nothing can be read past.
    const auto next = [&]() -> std::string_view {
      try {
        return input_.next();
      } catch (const BadInput& fault) {
        last_fault = fault.what();
        return {};
      }
    };
    for (std::string_view chunk = next(); !chunk.empty(); chunk = next())
      salvager.feed(chunk, take, report);
    salvager.finish(take, report);
    if (last_fault.empty()) return;
    reading_.has_damage = true;
    say(last_fault + "; nothing after record " + std::to_string(record_) + " can be read");
  }

  /// An object that is alone is written as one message and not as a record. So the first one waits
  /// for what follows it, unless the output is the same either way.
  void read_json_objects() {
    const bool always_writes_records =
        options_.to == Format::json_lines || options_.to == Format::csv ||
        options_.to_layout.value_or(Layout::single) != Layout::single;
    std::optional<std::pair<std::string, TextPlace>> first;
    std::uint64_t count = 0;
    const auto release_first = [&] {
      if (const auto held = std::exchange(first, {})) deliver_parsed(held->first, held->second);
    };
    const auto take = [&](const JsonRecord& object) {
      const TextPlace start{object.line, object.column};
      if (++count > 1 && !first && !reading_.has_records) record_ = 1;
      reading_.has_records = reading_.has_records || object.in_array || count > 1;
      if (!reading_.has_records && !always_writes_records) {
        first.emplace(object.text, start);
        return;
      }
      release_first();
      deliver_parsed(object.text, start);
      if (window_.is_closed()) throw Enough();
    };
    JsonSplitter splitter(options_.max_size);
    std::string_view chunk = input_.next();
    while (!chunk.empty() && splitter.feed(chunk, take)) chunk = input_.next();
    const auto end = splitter.finish(take);
    // An object that is cut short has a better error of its own.
    if (end || end.error().code() == ErrorCode::truncated) release_first();
    if (!end) {
      throw BadInput(input_.name() + ": " + end.error().message() + " at line " +
                     std::to_string(splitter.line()) + ", column " +
                     std::to_string(splitter.column()));
    }
    reading_.has_records = reading_.has_records || splitter.has_array();
    if (count == 0 && !reading_.has_records) deliver_parsed("", {});
  }

  void read_json_lines() {
    Lines lines(input_);
    while (const auto line = lines.next()) {
      if (!is_blank(*line)) deliver_parsed(*line, {lines.number()});
    }
  }

  void read_text_records() {
    split_text(input_, Lines(input_), [this](std::string_view text, std::uint64_t first_line) {
      deliver_parsed(text, {first_line});
    });
  }

  [[nodiscard]] std::string advice_on_packing() const {
    return input_.may_be_zlib() ? "; try --compression zlib" : "";
  }

  static std::string advice_on_json_line(std::string_view line) {
    const char last = line[line.find_last_not_of(blanks)];
    const bool goes_on = last == '{' || last == '[' || line[line.find_first_not_of(blanks)] == '[';
    return goes_on ? "; a record takes one line, and --from json reads arrays and longer ones" : "";
  }

  Input& input_;
  Translator& translator_;
  const Options& options_;
  Window& window_;
  const std::function<void(const Item&)>& use_;
  Reading reading_;
  std::uint64_t record_ = 0;
};

}

std::string place_of(const Input& input, std::uint64_t record) {
  return record == 0 ? input.name() : input.name() + ", record " + std::to_string(record);
}

Reading for_each_message(Input& input, Translator& translator, const Options& options,
                         Window& window, const std::function<void(const Item&)>& use) {
  return Source(input, translator, options, window, use).read();
}

}
