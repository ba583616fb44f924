// What the reactors of servers and of clients share: the order in which gRPC hears of things.
#pragma once

#include <grpc/support/time.h>
#include <grpcpp/alarm.h>
#include <grpcpp/grpcpp.h>

#include <list>

#include "grpc_payloads.hpp"

namespace wirespan::inline WIRESPAN_ABI::detail {

/// Runs `reaction` on one of gRPC's threads, and never inside the caller, who may hold a lock.
inline void react_later(std::function<void()> reaction) {
  const auto alarm = std::make_shared<grpc::Alarm>();
  alarm->Set(gpr_now(GPR_CLOCK_MONOTONIC),
             [kept = alarm, react = std::move(reaction)](bool) mutable {
               react();
               kept.reset();
             });
}

/// The reaction that a reactor must override if it writes a stream.
template <bool Writes>
class WriteReaction {
 public:
  virtual ~WriteReaction() = default;

 protected:
  virtual void on_write_done(bool /*ok*/) {}
};

template <>
class WriteReaction<true> {
 public:
  virtual ~WriteReaction() = default;

 protected:
  virtual void on_write_done(bool ok) = 0;
};

/// A call of the callback API. gRPC takes one read and one write at a time, and nothing once the
/// call is over, and it aborts or uses freed memory otherwise. So the user's requests, from any
/// thread, only change the state here, and `advance` then gives gRPC whatever it can take.
///
/// gRPC is called under the lock, as it never reacts inside such a call. The user's code runs
/// without the lock but under a hold, and the call does not end while there is a hold.
class ReactingCall {
 public:
  explicit ReactingCall(std::size_t max_queued_bytes) : max_queued_bytes_(max_queued_bytes) {}
  ReactingCall(const ReactingCall&) = delete;
  ReactingCall& operator=(const ReactingCall&) = delete;
  virtual ~ReactingCall() = default;

  [[nodiscard]] grpc::Status fault() const {
    const Lock lock(mutex_);
    return state_.fault;
  }

  [[nodiscard]] bool can_write() const {
    const Lock lock(mutex_);
    return takes_writes();
  }

  void read() {
    const Lock lock(mutex_);
    if (state_.is_finished) return;
    ++state_.wanted_reads;
    advance();
  }

  template <class T>
  void write(const CallCoder& coder, T&& message, grpc::WriteOptions options) {
    if (!admit_write()) return;
    std::list<Write> added;
    const grpc::Status packed = unless_thrown([&] {
      added.push_back({{}, options});
      return coder.pack(std::forward<T>(message), added.back().payload);
    });
    queue_write(packed, added);
  }

  void add_hold() {
    const Lock lock(mutex_);
    ++user_holds_;
    advance();
  }

  void remove_hold() {
    const Lock lock(mutex_);
    if (user_holds_ != 0) --user_holds_;
    advance();
  }

 protected:
  using Lock = std::unique_lock<std::mutex>;

  struct Write {
    grpc::ByteBuffer payload;
    grpc::WriteOptions options;
  };

  struct State {
    grpc::Status fault;        ///< The first failure on this side. It becomes the call's status.
    bool is_started = false;   ///< `on_start` has returned, and until then gRPC hears nothing.
    bool is_finished = false;  ///< The user's reads and writes are ignored.
    bool is_closed = false;    ///< gRPC must be given nothing more.
    bool is_done = false;      ///< gRPC has made its last reaction.
    bool is_ended = false;     ///< `deliver_end` has been arranged.
    std::size_t holds = 0;     ///< For reactions, and for messages that are being encoded.

    std::size_t wanted_reads = 0;
    bool is_reading = false;  ///< gRPC has a read.
    bool is_delivering_read = false;
    bool are_reads_over = false;

    std::list<Write> queue;
    std::size_t queued_bytes = 0;
    std::size_t encoding = 0;        ///< Writes that are admitted, and not yet in the queue.
    std::size_t refused_writes = 0;  ///< Writes that are still owed `on_write_done(false)`.
    bool is_writing = false;         ///< gRPC has a write, or the reaction to one is running.
    bool admits_writes = true;
    bool has_last_write = false;
    bool has_write_failed = false;
  };

  // These are called under the lock.
  virtual void begin_read() = 0;
  virtual void begin_write(const grpc::ByteBuffer& payload, grpc::WriteOptions options) = 0;
  /// Takes the steps that only a server or only a client has.
  virtual void advance_side() = 0;
  virtual void note_exception() {}

  // These run the user's code, without the lock.
  /// Fails if the message in `incoming_` cannot be decoded.
  virtual grpc::Status deliver_message() = 0;
  virtual void deliver_reads_done() = 0;
  virtual void deliver_write_done(bool ok) = 0;
  /// It may destroy this object.
  virtual void deliver_end() = 0;

  [[nodiscard]] bool is_held() const { return state_.holds != 0 || user_holds_ != 0; }
  [[nodiscard]] bool has_writes() const {
    return state_.is_writing || state_.encoding != 0 || !state_.queue.empty();
  }

  void note(const grpc::Status& outcome) {
    if (state_.fault.ok()) state_.fault = outcome;
  }

  /// Every change of the state ends here.
  void advance() {
    if (!state_.is_started || state_.is_ended) return;
    advance_reads();
    advance_writes();
    if (!state_.is_done) return advance_side();
    if (!claim_end()) return;
    react_later([this] {
      Lock(mutex_).unlock();  // The thread that arranged this may still have the lock.
      deliver_end();
    });
  }

  /// Runs the user's code without the lock. An exception fails the call.
  template <std::invocable Reaction>
  void react(Lock& lock, Reaction reaction) {
    ++state_.holds;
    lock.unlock();
    const grpc::Status thrown = unless_thrown([&] {
      reaction();
      return grpc::Status();
    });
    lock.lock();
    --state_.holds;
    if (thrown.ok() || state_.is_finished) return;
    note(thrown);
    note_exception();
  }

  /// Has `step(lock)` run on another thread, for a reaction that gRPC itself will not make.
  template <std::invocable<Lock&> Step>
  void defer(Step step) {
    react_later([this, step] {
      Lock lock(mutex_);
      step(lock);
      --state_.holds;
      advance();
    });
    ++state_.holds;
  }

  // gRPC's reactions.
  void read_done(bool ok) {
    Lock lock(mutex_);
    state_.is_reading = false;
    if (!ok) state_.are_reads_over = true;
    // A read is answered without gRPC if the call fails or finishes in the meantime.
    if (state_.wanted_reads != 0 && !state_.is_delivering_read) deliver_read(lock);
    advance();
  }

  void write_done(bool ok) {
    Lock lock(mutex_);
    if (!ok) state_.has_write_failed = true;
    deliver_write(lock, ok);
    advance();
  }

  void done(Lock lock) {
    state_.is_done = true;
    state_.is_closed = true;
    advance_reads();
    advance_writes();
    if (!claim_end()) return;
    lock.unlock();
    deliver_end();
  }

  mutable std::mutex mutex_;
  State state_;
  std::size_t user_holds_ = 0;  ///< Outside the state, as they may be taken for the next call.
  Incoming incoming_;           ///< Belongs to gRPC or to the read's reaction, and needs no lock.

 private:
  /// What a queued message is taken to cost beside its bytes, so that empty ones have a bound too.
  static constexpr std::size_t write_overhead = 256;

  [[nodiscard]] bool takes_reads() const {
    return !state_.are_reads_over && !state_.is_finished && !state_.is_closed && state_.fault.ok();
  }

  [[nodiscard]] bool takes_writes() const {
    return state_.admits_writes && !state_.has_last_write && !state_.has_write_failed &&
           !state_.is_finished && !state_.is_closed && state_.fault.ok();
  }

  bool claim_end() {
    if (is_held()) return false;
    state_.is_ended = true;
    state_.is_finished = true;
    return true;
  }

  /// The next read waits for the reaction to the last, so messages are handled in their order.
  void advance_reads() {
    if (state_.wanted_reads == 0 || state_.is_delivering_read) return;
    if (!takes_reads()) {
      defer([this](Lock& lock) { deliver_read(lock); });
      state_.is_delivering_read = true;
    } else if (!std::exchange(state_.is_reading, true)) {
      incoming_ = {};
      begin_read();
    }
  }

  void deliver_read(Lock& lock) {
    state_.is_delivering_read = true;
    grpc::Status decoded;
    const bool has_message = takes_reads();
    if (has_message) {
      --state_.wanted_reads;
      react(lock, [&] { decoded = deliver_message(); });
      note(decoded);
    }
    if (!has_message || !decoded.ok()) {
      state_.wanted_reads = 0;
      react(lock, [this] { deliver_reads_done(); });
    }
    state_.is_delivering_read = false;
  }

  /// A write that is admitted goes out, also if another thread finishes while it is encoded.
  bool admit_write() {
    const Lock lock(mutex_);
    if (state_.is_finished) return false;
    const bool is_admitted = takes_writes();
    if (is_admitted) {
      ++state_.encoding;
      ++state_.holds;
    } else {
      ++state_.refused_writes;
    }
    advance();
    return is_admitted;
  }

  void queue_write(const grpc::Status& packed, std::list<Write>& added) {
    const Lock lock(mutex_);
    --state_.encoding;
    --state_.holds;
    note(packed);
    if (state_.queued_bytes > max_queued_bytes_) {
      note({grpc::StatusCode::RESOURCE_EXHAUSTED,
            "more than " + std::to_string(max_queued_bytes_) +
                " bytes of messages wait to be sent (see max_queued_bytes)"});
    }
    if (state_.fault.ok() && !state_.has_last_write) {
      state_.has_last_write = added.back().options.is_last_message();
      state_.queued_bytes += added.back().payload.Length() + write_overhead;
      state_.queue.splice(state_.queue.end(), added);
    } else {
      ++state_.refused_writes;
    }
    advance();
  }

  void advance_writes() {
    if (state_.is_writing) return;
    if (state_.has_write_failed || state_.is_closed) {
      state_.refused_writes += state_.queue.size();
      state_.queue.clear();
      state_.queued_bytes = 0;
    }
    if (!state_.queue.empty()) {
      Write& next = state_.queue.front();
      state_.queued_bytes -= next.payload.Length() + write_overhead;
      outgoing_.Swap(&next.payload);
      begin_write(outgoing_, next.options);
      state_.queue.pop_front();
      state_.is_writing = true;
    } else if (state_.refused_writes != 0) {
      defer([this](Lock& lock) { deliver_write(lock, false); });
      --state_.refused_writes;
      state_.is_writing = true;
    }
  }

  void deliver_write(Lock& lock, bool ok) {
    react(lock, [&] {
      outgoing_.Clear();  // It may free what the user has pinned, so not under the lock.
      deliver_write_done(ok);
    });
    state_.is_writing = false;
  }

  std::size_t max_queued_bytes_;
  grpc::ByteBuffer outgoing_;
};

}
