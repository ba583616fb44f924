#include "source.hpp"

#include <wirespan/records.hpp>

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

class Source {
 public:
  Source(Input& input, Translator& translator, const Options& options,
         const std::function<void(const Item&)>& use)
      : input_(input), translator_(translator), options_(options), use_(use) {}

  void read() {
    if (options_.from == Format::binary) {
      options_.reads_records() ? read_frames() : read_binary();
    } else if (!options_.reads_records()) {
      read_one_text();
    } else {
      options_.from == Format::text ? read_text_records() : read_json_lines();
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw BadInput(place_of(input_, record_) + ": " + cause);
  }

  void deliver(Bytes bytes, std::uint64_t offset) const {
    try {
      use_({bytes, offset, record_});
    } catch (const BadInput& fault) {
      fail(fault.what());
    }
  }

  void deliver_parsed(std::string_view text, std::uint64_t first_line) {
    if (options_.reads_records()) ++record_;
    std::string bytes;
    try {
      bytes = translator_.parse(text, first_line);
    } catch (const BadInput& fault) {
      fail(fault.what() + (options_.from != Format::text ? advice_on_json(text) : ""));
    }
    deliver(bytes, 0);
  }

  void read_binary() {
    const std::string file = input_.rest();
    try {
      deliver(file, 0);
    } catch (const BadInput& fault) {
      if (translator_.validate(file, true)) throw;
      throw BadInput(fault.what() + advice_on_binary(file, fault.what()));
    }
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
    deliver_parsed(text, 1);
  }

  void read_frames() {
    RecordFeeder feeder(framing_of(options_.layout), options_.max_size);
    const auto take = [this](const Frame& frame) {
      ++record_;
      deliver(frame.payload, frame.offset);
    };
    try {
      std::string_view chunk = input_.next();
      while (!chunk.empty() && feeder.feed(chunk, take)) chunk = input_.next();
      if (const auto end = feeder.finish(); !end) {
        ++record_;
        fail(end.error().message());
      }
    } catch (const BadInput& fault) {
      throw BadInput(fault.what() + advice_on_packing());
    }
  }

  void read_json_lines() {
    Lines lines(input_);
    while (const auto line = lines.next()) {
      if (!is_blank(*line)) deliver_parsed(*line, lines.number());
    }
  }

  void read_text_records() {
    split_text(input_, Lines(input_), [this](std::string_view text, std::uint64_t first_line) {
      deliver_parsed(text, first_line);
    });
  }

  /// The option that would read a whole file that is not the one message it was taken for.
  [[nodiscard]] std::string advice_on_binary(Bytes file, std::string_view complaint) const {
    if (RecordReader(file, Framing::tfrecord).next()) return "; try --framing tfrecord";
    if (complaint.find("looks like text") != complaint.npos)
      return "; try --from text or --from json";
    return is_delimited(file) ? "; try --framing delimited" : advice_on_packing();
  }

  [[nodiscard]] std::string advice_on_packing() const {
    return input_.may_be_zlib() ? "; try --compression zlib" : "";
  }

  /// An empty record counts against it: each zero of padding, or of a length of fixed width, would
  /// be read as one.
  [[nodiscard]] bool is_delimited(Bytes file) const {
    for (RecordReader records(file, Framing::delimited); !records.done();) {
      const auto frame = records.next();
      if (!frame || frame->payload.empty() || !translator_.validate(frame->payload, true))
        return false;
    }
    return true;
  }

  [[nodiscard]] std::string advice_on_json(std::string_view text) const {
    const std::size_t start = std::min(text.find_first_not_of(blanks), text.size());
    const std::string_view first = text.substr(0, text.find_first_of("\r\n", start));
    if (is_blank(first)) return "";
    if (options_.reads_records()) {
      const char last = first[first.find_last_not_of(blanks)];
      return last == '{' || last == '[' ? "; a record takes one line" : "";
    }
    if (is_blank(text.substr(first.size()))) return "";
    try {
      translator_.parse(first, 1);
      return "; try --from jsonl";
    } catch (const BadInput&) {
      return "";
    }
  }

  Input& input_;
  Translator& translator_;
  const Options& options_;
  const std::function<void(const Item&)>& use_;
  std::uint64_t record_ = 0;
};

}

std::string place_of(const Input& input, std::uint64_t record) {
  return record == 0 ? input.name() : input.name() + ", record " + std::to_string(record);
}

void for_each_message(Input& input, Translator& translator, const Options& options,
                      const std::function<void(const Item&)>& use) {
  Source(input, translator, options, use).read();
}

}
