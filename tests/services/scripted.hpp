// Reactors that do what a test tells them to, and a server around one method.
#pragma once

#include <future>
#include <numeric>

#include "notes.hpp"

namespace services {

using Numbers = std::vector<std::int64_t>;

inline Numbers numbers_below(std::size_t end) {
  Numbers numbers(end);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

inline const Note unencodable{.text = latin1};
inline constexpr std::string_view thrown_status = "the call was ended by an exception";
inline constexpr auto throw_secret = [](auto&&...) { throw std::runtime_error("password\x1b"); };

/// The same method with a queue that is soon full.
inline constexpr auto narrow_chat = [] {
  auto method = Tally::Chat;
  method.max_queued_bytes = 1000;
  return method;
}();

/// A reaction that is left empty does what the base class does, or nothing.
template <class Reactor>
struct Script {
  std::function<void(Reactor&)> made{};
  std::function<void(Reactor&)> start{};
  std::function<void(Reactor&, std::int64_t)> read{};
  std::function<void(Reactor&)> reads_done{};
  std::function<void(Reactor&, bool)> write_done{};
  std::function<void(Reactor&)> cancel{};
  std::function<void(Reactor&)> metadata{};
  std::function<void(Reactor&)> end{};
};

template <const auto& Method>
class ScriptedServer : public wirespan::GrpcServerReactor<Method> {
  using Base = wirespan::GrpcServerReactor<Method>;

 public:
  explicit ScriptedServer(const Script<ScriptedServer>* script) : script_(*script) {
    if (script_.made) script_.made(*this);
  }
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;
  ~ScriptedServer() override {
    if (script_.end) script_.end(*this);
  }

 private:
  void on_start() override { script_.start ? script_.start(*this) : Base::on_start(); }
  void on_read(Owned<Note> note) override {
    if (script_.read) script_.read(*this, note->number);
  }
  void on_reads_done() override {
    script_.reads_done ? script_.reads_done(*this) : Base::on_reads_done();
  }
  void on_write_done(bool ok) override {
    if (script_.write_done) script_.write_done(*this, ok);
  }
  void on_cancel() override {
    if (script_.cancel) script_.cancel(*this);
  }

  const Script<ScriptedServer>& script_;
};

template <const auto& Method>
class ScriptedClient : public wirespan::GrpcClientReactor<Method> {
  using Base = wirespan::GrpcClientReactor<Method>;

 public:
  explicit ScriptedClient(Script<ScriptedClient> script = {}) : script_(std::move(script)) {}

  void start(const wirespan::GrpcStub& stub, const Note& request = {}) {
    context = std::make_unique<grpc::ClientContext>();
    sender_ = {};
    done = sender_.get_future();
    if constexpr (Method.streams_requests) {
      stub.start(*this, *context);
    } else {
      stub.start(*this, *context, request);
    }
  }

  grpc::Status run(const wirespan::GrpcStub& stub, const Note& request = {}) {
    start(stub, request);
    return done.get();
  }

  std::unique_ptr<grpc::ClientContext> context;
  std::future<grpc::Status> done;
  Numbers received;
  std::vector<bool> writes;

 private:
  void on_start() override { script_.start ? script_.start(*this) : Base::on_start(); }
  void on_initial_metadata(bool /*ok*/) override {
    if (script_.metadata) script_.metadata(*this);
  }
  void on_read(Owned<Note> note) override {
    received.push_back(note->number);
    if (script_.read) return script_.read(*this, note->number);
    if constexpr (Method.streams_responses) this->start_read();
  }
  void on_reads_done() override {
    if (script_.reads_done) script_.reads_done(*this);
  }
  void on_write_done(bool ok) override {
    writes.push_back(ok);
    if (script_.write_done) script_.write_done(*this, ok);
  }
  void on_done(const grpc::Status& status) override {
    const auto end = script_.end;  // The test may destroy the reactor once it has the status.
    std::promise<grpc::Status>(std::move(sender_)).set_value(status);
    if (end) end(*this);
  }

  Script<ScriptedClient> script_;
  std::promise<grpc::Status> sender_;
};

/// A service that is served. Its destructor would hang if a call had not ended.
struct Served {
  explicit Served(const std::function<void(wirespan::GrpcService&)>& add)
      : loopback(grpc::ServerBuilder().RegisterService(filled(add))) {}

  wirespan::GrpcService* filled(const std::function<void(wirespan::GrpcService&)>& add) {
    add(service);
    return &service;
  }

  wirespan::GrpcService service;
  Loopback loopback;
  wirespan::GrpcStub stub{loopback.channel};
};

}
