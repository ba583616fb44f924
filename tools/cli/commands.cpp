#include "commands.hpp"

#include "comparison.hpp"
#include "csv.hpp"
#include "files.hpp"
#include "schemas.hpp"
#include "selection.hpp"
#include "sink.hpp"
#include "sizes.hpp"

namespace wirespan::cli {
namespace {

/// A command that reads messages of one type.
class Job {
 public:
  Job(const Options& options, const SchemaPool& pool, Output& output)
      : options_(options),
        output_(output),
        translator_(pool, choose_type(pool, options), options),
        window_(options) {}

  /// Whether `--skip-corrupt` has passed over some bytes.
  [[nodiscard]] bool has_damage() const { return has_damage_; }

  void convert() {
    Selection selection(options_.fields, translator_);
    Sink sink(output_, options_);
    for (const std::string& path : options_.files) {
      const Reading reading = read(path, [&](const Input& input, const Item& item) {
        if (item.record != 0) sink.expect_many();
        const std::string chosen = selection.empty() ? "" : selection.apply(item);
        const Bytes bytes = selection.empty() ? item.bytes : Bytes(chosen);
        const MessageView message =
            selection.empty() ? decode(input, item) : decode_chosen(chosen, selection, item);
        if (options_.to == Format::binary) {
          if (!options_.canonical) return sink.write(bytes);
          return sink.write(translator_.canonical(message));
        }
        require_known(item, bytes);
        const int indent = sink.writes_records() ? 0 : options_.indent;
        if (options_.to != Format::text) return sink.write(translator_.json(message, indent));
        sink.write("");  // Starts the message, whose text follows in parts.
        translator_.write_text(message, [&](std::string_view part) { sink.append(part); });
      });
      if (reading.has_records) sink.expect_many();
      warn();
    }
    sink.finish();
  }

  void tabulate() {
    CsvTable table(options_, translator_, output_);
    for (const std::string& path : options_.files) {
      read(path, [&](const Input&, const Item& item) {
        validate(item, options_.partial);
        table.add(item.bytes);
      });
    }
    table.finish();
  }

  /// Goes on to the next file after a bad one. Returns the exit status.
  int check() {
    int status = 0;
    for (const std::string& path : options_.files) {
      try {
        check(path);
      } catch (const BadInput& fault) {
        say(fault.what());
        status = std::max(status, BadInput::status);
      } catch (const Failure& failure) {
        say(failure.what());
        status = Failure::status;
      }
      warn();
    }
    return status;
  }

  void sizes() {
    Sizes sizes(translator_.extensions(), options_.by_key);
    std::uint64_t total = 0;
    for (const std::string& path : options_.files) {
      std::uint64_t in_messages = 0;
      read(path, [&](const Input&, const Item& item) {
        validate(item, true);
        sizes.add(translator_.type(), item.bytes);
        in_messages += item.bytes.size();
      });
      // A file's own size counts its framing too, but says nothing of a part or of inflated frames.
      const bool is_all = options_.from == Format::binary && options_.skip == 0 && !options_.limit;
      total += is_all ? std::max(last_size_, in_messages) : in_messages;
    }
    output_.write(sizes.table(total, options_.top));
  }

 private:
  Reading read(const std::string& path, std::invocable<const Input&, const Item&> auto use) {
    output_.flush();  // Opening a pipe may wait too.
    if (window_.is_closed() && options_.limit != 0U) return {};
    Input input(path, options_, [this] { output_.flush(); });
    const Reading reading = for_each_message(input, translator_, options_, window_,
                                             [&](const Item& item) { use(input, item); });
    last_size_ = input.offset();
    has_damage_ = has_damage_ || reading.has_damage;
    return reading;
  }

  void check(const std::string& path) {
    std::uint64_t count = 0;
    window_ = Window(options_);
    const Reading reading = read(path, [&](const Input& input, const Item& item) {
      validate(item, options_.partial);
      note_unknown(input, item);
      ++count;
    });
    if (count == 0 && !reading.has_records)
      throw Failure(name_of_input(path) + ": --skip and --limit leave nothing to check");
    std::string verdict = detail::printable(name_of_input(path));
    verdict += reading.has_damage ? ": damaged; the rest is valid " : ": valid ";
    verdict += options_.type.empty() ? "wire format" : translator_.type().name;
    if (reading.has_records) {
      verdict += ", " + std::to_string(count) + (count == 1 ? " record" : " records");
    }
    output_.write(verdict + '\n');
  }

  void validate(const Item& item, bool partial) const {
    const auto verdict = translator_.validate(item.bytes, partial);
    if (!verdict) item.refuse(verdict.error());
  }

  /// As protoc does, `print` shows a message that lacks required fields, and warns.
  MessageView decode(const Input& input, const Item& item) {
    auto message = translator_.decode(item.bytes, options_.partial || !missing_.empty());
    if (options_.command == Command::print && !message &&
        message.error().code() == ErrorCode::missing_required) {
      missing_ = place_of(input, item.record) + ": " + item.describe(message.error());
      message = translator_.decode(item.bytes, true);
    }
    if (!message) item.refuse(message.error());
    return *message;
  }

  MessageView decode_chosen(Bytes chosen, const Selection& selection, const Item& item) {
    const auto message = translator_.decode(chosen, true);
    if (!message) selection.refuse(item);
    return *message;
  }

  /// Names the first field that the schema lacks, if there is one. Without a type, all are unknown
  /// and nobody expects otherwise.
  [[nodiscard]] std::string describe_unknown(const Item& item, Bytes bytes) const {
    const auto unknown =
        options_.type.empty() ? std::nullopt : translator_.first_unknown(translator_.type(), bytes);
    if (!unknown) return "";
    std::string text = "the schema does not know what field " + unknown->path + " holds";
    if (options_.from == Format::binary && options_.fields.empty()) {
      text += ", at byte " + std::to_string(item.offset + unknown->offset);
    }
    return text;
  }

  /// JSON has no form for an unknown field, and no parser reads back its form in text.
  void require_known(const Item& item, Bytes bytes) const {
    if (options_.command == Command::print || options_.drop_unknown) return;
    const std::string unknown = describe_unknown(item, bytes);
    if (unknown.empty()) return;
    throw BadInput(unknown + ": give a --schema that does, or --drop-unknown to leave it out");
  }

  void note_unknown(const Input& input, const Item& item) {
    if (!unknown_.empty()) return;
    const std::string unknown = describe_unknown(item, item.bytes);
    if (unknown.empty()) return;
    unknown_ = place_of(input, item.record) + ": " + unknown +
               "; such data may mean a newer schema or a wrong --type";
  }

  /// The first warning of each kind in a file waits for its end, when no progress is shown.
  void warn() {
    for (std::string* warning : {&missing_, &unknown_}) {
      if (warning->empty()) continue;
      output_.flush();
      say("warning: " + std::exchange(*warning, {}));
    }
  }

  const Options& options_;
  Output& output_;
  Translator translator_;
  Window window_;
  std::uint64_t last_size_ = 0;  ///< Of the file that was read last, once it is decompressed.
  bool has_damage_ = false;
  std::string missing_;
  std::string unknown_;
};

/// How a run has ended that has thrown nothing.
struct Ending {
  int status = 0;
  bool output_is_whole = true;
};

Ending dispatch(const Options& options, const SchemaPool& pool, Output& output) {
  if (options.command == Command::diff) return {compare_files(options, pool, output) ? 1 : 0};
  if (options.command == Command::types) {
    for (const std::string_view name : type_names(pool)) output.write(std::string(name) + '\n');
    return {};
  }
  Job job(options, pool, output);
  if (options.command == Command::check) {
    if (const int status = job.check(); status != 0) return {status, false};
  } else if (options.command == Command::sizes) {
    job.sizes();
  } else {
    options.to == Format::csv ? job.tabulate() : job.convert();
  }
  return {job.has_damage() ? BadInput::status : 0};
}

}

int run(const Options& options) {
  protect_inputs(options);
  const SchemaPool pool = load_schemas(options);
  Output output(options);
  try {
    const Ending ending = dispatch(options, pool, output);
    ending.output_is_whole ? output.commit() : output.flush();
    return ending.status;
  } catch (...) {
    output.flush();  // A pipe gets the records before the fault.
    throw;
  }
}

}
