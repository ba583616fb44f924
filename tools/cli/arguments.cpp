// The command line. Only this file knows CLI11.
#include <CLI/CLI.hpp>
#include <sstream>
#include <wirespan/internal/formats/whole_number.hpp>

#include "failure.hpp"
#include "nearest.hpp"
#include "options.hpp"

namespace wirespan::cli {
namespace {

constexpr Choice<Format> formats[] = {{"binary", Format::binary},
                                      {"text", Format::text},
                                      {"json", Format::json},
                                      {"jsonl", Format::json_lines},
                                      {"csv", Format::csv}};
constexpr std::span input_formats = std::span(formats).first<4>();
constexpr Choice<Packing> packings[] = {{"none", Packing::plain},
                                        {"gzip", Packing::gzip},
                                        {"zlib", Packing::zlib},
                                        {"zstd", Packing::zstd}};

CLI::Option* add_choice(CLI::App& app, const std::string& name, auto& target, const auto& choices,
                        const std::string& help) {
  std::string names;
  for (const auto& choice : choices) names.append(names.empty() ? "" : "|").append(choice.first);
  const auto choose = [name, names, &target, &choices](const std::string& word) {
    for (const auto& [spelling, value] : choices) {
      if (spelling != word) continue;
      target = value;
      return;
    }
    throw Failure(name + " takes " + names + ", not \"" + word + "\"");
  };
  return app.add_option_function<std::string>(name, choose, help)->type_name(names);
}

/// CLI11 would take 010 for octal, and -1 for the largest number.
void add_count(CLI::App& app, const std::string& name, auto& target, const std::string& help) {
  const auto read = [name, &target](const std::string& word) {
    std::uint64_t count = 0;
    if (!detail::read_whole_number(word, count))
      throw Failure(name + " takes a count of records, not \"" + word + "\"");
    target = count;
  };
  app.add_option_function<std::string>(name, read, help)->type_name("COUNT");
}

Prefix prefix_named(const std::string& word) {
  for (const auto& [spelling, envelope] : envelopes) {
    if (spelling == word) return envelope;
  }
  Prefix prefix;
  if (detail::read_whole_number(word, prefix.bytes)) return prefix;
  throw Failure("--prefix takes k8s, confluent or a count of bytes, not \"" + word + "\"");
}

/// An option that may be given several times, with one value each.
CLI::Option* add_list(CLI::App& app, const std::string& name, std::vector<std::string>& target,
                      const std::string& value, const std::string& help) {
  return app.add_option(name, target, help)->allow_extra_args(false)->type_name(value);
}

void add_schema(CLI::App& app, Options& options) {
  add_list(app, "-s,--schema", options.schemas, "FILE",
           "A descriptor set or a .proto file; without one, the shipped types");
  add_list(app, "-I,--proto-path,--proto_path", options.import_folders, "FOLDER",
           "Where .proto files and their imports are, as for protoc");
  app.add_option("--protoc", options.protoc, "What reads a .proto file")
      ->envname("PROTOC")
      ->type_name("PROGRAM");
  app.add_option("-o,--output", options.output,
                 "Write to this file, which only a good run replaces")
      ->type_name("FILE");
}

CLI::Option* add_input(CLI::App& app, Options& options) {
  app.add_option("-t,--type", options.type, "The message's full name, or its unambiguous end")
      ->type_name("NAME");
  add_choice(app, "--from", options.from, input_formats, "The input's format; binary by default");
  add_choice(app, "--framing", options.layout, layouts, "How a file holds many messages");
  add_choice(app, "--compression", options.packing, packings,
             "The input's; gzip, zstd, and zlib around TFRecord or text, need no flag");
  add_choice(app, "--armor", options.armor, armors, "The input spells its bytes as text");
  app.add_option_function<std::string>(
         "--prefix", [&options](const std::string& word) { options.prefix = prefix_named(word); },
         "What stands before each message")
      ->type_name("k8s|confluent|BYTES");
  add_count(app, "--skip", options.skip, "Pass over the first records");
  add_count(app, "--limit", options.limit, "Stop after this many records");
  app.add_flag("--skip-corrupt", options.skip_corrupt,
               "Go on past damage in a TFRecord file; the exit status still tells of it");
  app.add_flag("--partial", options.partial, "Accept messages that lack required fields");
  app.add_flag("--ignore-unknown", options.ignore_unknown,
               "Skip fields of text and JSON that the schema lacks");
  app.add_flag("--lenient", options.lenient, "In JSON, accept all that libprotobuf does");
  add_list(app, "--hex", options.hex_fields, "FIELDS",
           "Bytes that JSON spells in hex, such as trace_id,span_id")
      ->delimiter(',');
  app.add_option("--max-size", options.max_size, "Refuse a larger message, such as 64MiB")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(CLI::Range(std::size_t{0}, max_message_size).description(""))
      ->type_name("BYTES");
  app.add_option("--max-depth", options.max_depth, "Refuse deeper nesting; 100 by default")
      ->check(CLI::Range(0, depth_ceiling).description(""))
      ->type_name("LEVELS");
  // This is for the help only, as `take_files` finds the files.
  return app.add_option("FILE", options.files, "The input; standard input for - or for none")
      ->type_name("");
}

CLI::Option* add_printing(CLI::App& app, Options& options) {
  app.add_flag("--expand-any", options.expand_any, "In text, show the message inside an Any");
  app.add_flag("--utf8", options.keep_utf8, "In text, leave UTF-8 unescaped");
  app.add_flag("--short-lists", options.short_lists, "In text, put repeated numbers on one line");
  return add_list(app, "-f,--fields", options.fields, "PATHS",
                  "Only these fields, such as node.name,node.attr[dtype]");
}

void add_print(CLI::App& print, Options& options) {
  add_input(print, options);
  add_printing(print, options);
  print.add_flag("--redact", options.redact, "Hide debug_redact fields, and unknown ones");
  print.add_flag("--prefer-text", options.prefer_text,
                 "Show an unknown field as a string if it is printable, not as a message");
  print.add_option("--cut", options.max_string_size, "Cut strings after this many bytes")
      ->check(CLI::Range(std::size_t{1}, max_message_size).description(""))
      ->type_name("BYTES");
}

void add_convert(CLI::App& convert, Options& options) {
  add_input(convert, options);
  add_choice(convert, "--to", options.to, formats, "The output's format")->required();
  add_choice(convert, "--to-framing", options.to_layout, layouts, "By default as --framing");
  add_choice(convert, "--to-compression", options.to_packing, packings,
             "By default what the output's name promises: *.gz, *.zz or *.zst");
  CLI::Option* const fields = add_printing(convert, options);
  convert.add_option("--rows", options.rows, "In CSV, a row for each element of this list")
      ->type_name("PATH");
  convert.add_flag("--canonical", options.canonical, "Write libprotobuf's deterministic bytes");
  convert.add_flag("--drop-unknown", options.drop_unknown,
                   "In text, JSON and CSV, leave out fields that the schema lacks");
  convert.add_option("--indent", options.indent, "Spaces for each level of JSON; 2 by default")
      ->check(CLI::Range(0, 16).description(""));
  convert.add_flag("--schema-names", options.schema_names, "In JSON, step_id and not stepId");
  convert.add_flag("--enum-numbers", options.enum_numbers, "In JSON, enums as numbers");
  convert.add_flag("--defaults", options.defaults, "In JSON, also fields that are zero or empty")
      ->excludes(fields);
}

void add_sizes(CLI::App& sizes, Options& options) {
  add_input(sizes, options);
  sizes.add_option("--top", options.top, "How many paths to show; 30 by default, 0 for all")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
  sizes.add_flag("--by-key", options.by_key, "Count each key of a map with string keys apart");
}

void add_diff(CLI::App& diff, Options& options) {
  add_input(diff, options)->expected(2)->description("The two inputs; one may be -");
  add_list(diff, "--ignore", options.ignored, "PATHS", "Fields that do not count");
  add_list(diff, "--unordered", options.unordered, "PATHS", "Lists whose order does not count");
  diff.add_option("--margin", options.margin, "Floats may differ by this much");
  diff.add_option("--fraction", options.fraction, "Or by this part of the larger");
  diff.add_flag("--show-secrets", options.show_secrets, "Show the values of debug_redact fields");
}

struct Subcommand {
  Command command;
  const char* name;
  const char* summary;
  void (*add_options)(CLI::App&, Options&);
  const char* examples;
};

constexpr Subcommand subcommands[] = {
    {Command::print, "print", "Show messages in the text format, as protoc does", add_print,
     "  wirespan print unknown.pb\n"
     "  wirespan print --armor base64 --framing grpc --prefer-text logged.txt\n"
     "  wirespan print --type GraphDef --fields node.name,node.op graph.pb\n"
     "  wirespan print --type Example --framing tfrecord train.tfrecord.gz | less\n"
     "  wirespan print --schema protos/shop/order.proto -I protos --type shop.Order <order.pb"},
    {Command::convert, "convert", "Change the format, framing or compression", add_convert,
     "  wirespan convert --type GraphDef --from text --to binary graph.pbtxt -o graph.pb\n"
     "  wirespan convert --type Example --framing tfrecord --to jsonl train.tfrecord\n"
     "  wirespan convert --type GraphDef --to csv --rows node --fields name,op graph.pb\n"
     "  wirespan convert --type Example --from jsonl --to binary --to-framing tfrecord \\\n"
     "      rows.jsonl -o train.tfrecord.gz"},
    {Command::check, "check", "Say whether files are valid, or where they are not",
     [](CLI::App& app, Options& options) { add_input(app, options); },
     "  wirespan check --type Example --framing tfrecord train-*.gz\n"
     "  wirespan check --type ConfigProto --from text config.pbtxt"},
    {Command::sizes, "sizes", "Show where the bytes go, by field path", add_sizes,
     "  wirespan sizes --type SavedModel saved_model.pb\n"
     "  wirespan sizes --type Example --framing tfrecord --by-key train-*.gz"},
    {Command::diff, "diff", "Show where two files differ", add_diff,
     "  wirespan diff --type GraphDef --ignore node.device old.pb new.pb\n"
     "  wirespan diff --type Example --framing tfrecord --margin 1e-6 a.tfrecord b.tfrecord\n\n"
     "The exit status is 0 if they are the same, 1 if they differ, and 2 for trouble."},
    {Command::types, "types", "List the message types of a schema", [](CLI::App&, Options&) {},
     "  wirespan types\n"
     "  wirespan types --schema api.binpb"}};

/// Only the one that is named gets its options, as adding them all would double a short run.
void add_options(CLI::App& sub, const Subcommand& facts, Options& options) {
  options.command = facts.command;
  sub.footer(std::string("Examples:\n") + facts.examples);
  add_schema(sub, options);
  facts.add_options(sub, options);
}

[[noreturn]] void refuse_option(const CLI::App& command, const std::string& wrong) {
  std::vector<std::string> names;
  for (const CLI::Option* const option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const std::vector<std::string_view> views(names.begin(), names.end());
  throw Failure(command.get_name() + " has no option " + wrong +
                (wrong.starts_with("--") ? suggest(wrong, views) : "") + " (see --help)");
}

/// Moves the names of files from a command's words to `files`, and gives each option's value a word
/// of its own, as getopt would. CLI11 has meanings for names such as ++, [a,b] and diff, and takes
/// the word after an empty --output= for its value.
std::vector<std::string> take_files(const CLI::App& command, std::span<const char* const> words,
                                    std::vector<std::string>& files) {
  std::vector<std::string> rest;
  for (auto next = words.begin(); next != words.end();) {
    const std::string word = *next++;
    if (word == "--") {
      files.insert(files.end(), next, words.end());
      break;
    }
    if (word == "-" || !word.starts_with('-')) {
      files.push_back(word);
      continue;
    }
    const bool is_long = word.starts_with("--");
    const std::string name = word.substr(0, is_long ? word.find('=') : 2);
    const CLI::Option* const option = command.get_option_no_throw(name);
    if (option == nullptr) refuse_option(command, name);
    if (option->get_items_expected_max() == 0) {
      rest.push_back(word);
      continue;
    }
    std::string value;
    if (word != name) {
      value = word.substr(name.size() + (is_long ? 1 : 0));
    } else if (next != words.end()) {
      value = *next++;
    }
    if (value.empty()) throw Failure(name + " needs a value that is not empty");
    rest.insert(rest.end(), {name, value});
  }
  return rest;
}

void settle_files(Options& options) {
  if (options.command == Command::types) {
    if (!options.files.empty()) throw Failure("types takes no FILE: name a schema with --schema");
  } else if (options.command == Command::diff) {
    if (options.files.size() != 2) throw Failure("diff takes two FILEs (see --help)");
  } else if (options.files.empty()) {
    options.files.emplace_back("-");
  }
}

/// A flag that would change nothing was meant to do something else.
void refuse_idle_flags(const CLI::App& command, const Options& options) {
  const auto need = [&](bool met, const char* what, std::initializer_list<const char*> flags) {
    for (const char* const flag : flags) {
      const CLI::Option* const option = command.get_option_no_throw(flag);
      if (!met && option != nullptr && option->count() != 0)
        throw Failure(std::string(flag) + " is only for " + what);
    }
  };
  const bool reads_json = options.from >= Format::json;
  const bool writes_csv = options.to == Format::csv;
  const bool writes_json = options.to >= Format::json && !writes_csv;
  const bool reads_binary = options.from == Format::binary;
  need(reads_binary, "binary input", {"--armor", "--prefix"});
  need(reads_binary && options.layout == Layout::tfrecord, "--framing tfrecord",
       {"--skip-corrupt"});
  need(writes_csv, "output in CSV", {"--rows"});
  need(!writes_csv, "output that is not CSV", {"--to-framing", "--canonical"});
  const bool may_read_many = options.reads_records() || reads_json || options.files.size() > 1;
  need(may_read_many,
       options.rows.empty() ? "records" : "records, and does not count the rows of one",
       {"--skip", "--limit"});
  need(options.from != Format::binary, "input in text or JSON", {"--ignore-unknown"});
  need(options.to != Format::binary, "output in text or JSON", {"--drop-unknown"});
  need(reads_json, "input in JSON", {"--lenient"});
  need(reads_json || writes_json || writes_csv, "JSON", {"--hex"});
  need(writes_json, "output in JSON", {"--indent", "--defaults"});
  need(writes_json || writes_csv, "output in JSON or CSV", {"--schema-names", "--enum-numbers"});
  need(options.to == Format::text, "output in text", {"--expand-any", "--utf8", "--short-lists"});
}

}

std::variant<Options, std::string> parse_arguments(int count, const char* const* words) {
  Options options;
  CLI::App app("Print, convert, check, measure and compare Protocol Buffers files.", "wirespan");
  app.set_version_flag("--version", "wirespan " + std::to_string(WIRESPAN_VERSION_MAJOR) + "." +
                                        std::to_string(WIRESPAN_VERSION_MINOR) + "." +
                                        std::to_string(WIRESPAN_VERSION_PATCH));
  app.require_subcommand(0, 1);
  const std::span<const char* const> given(words + 1, words + count);
  const CLI::App* command = nullptr;
  for (const Subcommand& each : subcommands) {
    CLI::App& added = *app.add_subcommand(each.name, each.summary);
    if (given.empty() || std::string_view(given[0]) != each.name) continue;
    add_options(added, each, options);
    command = &added;
  }
  app.footer(
      "Examples:\n"
      "  wirespan print unknown.pb\n"
      "  wirespan sizes --type SavedModel saved_model.pb\n"
      "  wirespan convert --schema order.proto --type Order --from json --to binary order.json\n\n"
      "Each command has its own --help. The exit status is 1 for bad data, and 2 for other "
      "trouble.");
  std::vector<std::string> rest(given.begin(), given.end());
  if (command != nullptr) {
    rest = take_files(*command, given.subspan(1), options.files);
    rest.insert(rest.begin(), given[0]);
  }
  try {
    app.parse(std::vector(rest.rbegin(), rest.rend()));
  } catch (const CLI::Success& wish) {
    std::ostringstream text;
    app.exit(wish, text);
    return text.str();
  } catch (const CLI::ParseError& error) {
    throw Failure(std::string(error.what()) + " (see --help)");
  }
  if (command == nullptr) {
    throw Failure("a command is needed: print, convert, check, sizes, diff or types (see --help)");
  }
  refuse_idle_flags(*command, options);
  settle_files(options);
  const CLI::Option* const framing = command->get_option_no_throw("--framing");
  options.layout_given = framing != nullptr && framing->count() != 0;
  return options;
}

}
