#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "module/instance.h"
#include "protocol/output.h"
#include "protocol/replies.h"
#include "sim/checks/referee.h"
#include "sim/model/network.h"
#include "sim/model/settings.h"
#include "sim/model/watches.h"

namespace muster::sim {

// Hears each buffer that goes into the module, and each that comes out.
using Tracer = std::function<void(bool is_input, std::string_view messages)>;

// Plays `muster run`. All that the model knows of the module passes through here, as ABI messages.
class Host {
 public:
  // Called after the call that brought the result has returned. An error counts as a failure.
  using OnEnded = std::function<void(const protocol::Finished&)>;

  Host(Agenda& agenda, ApiServer& server, Network& network, Checks& checks, Referee& referee,
       Story& story, std::vector<ApiResource> sources, Tracer tracer);

  void Configure(const Settings& settings);
  // As after a trap: a new instance is configured and lists again, and takes over the reservations.
  void Restart();

  // The extender's verbs.
  protocol::Admission Admit(const Pod& pod, std::span<const Symbol> nodes);
  std::vector<std::int32_t> Score(const Pod& pod, std::span<const Symbol> nodes);
  void Reserve(const Pod& pod, const Symbol& node, OnEnded on_ended);

  // `members` are those of a `pod_status_patch` call, as JSON.
  Status EnqueuePatch(const Pod& pod, std::string_view members);

  std::vector<protocol::GroupView> Groups();
  std::vector<protocol::WaitingJob> Queue();
  // All that the module still keeps for pods, by the name of its statistic.
  std::map<std::string, std::int64_t> Holdings();
  // Checks that the module has lost none of the calls and reservations that await a result.
  void Audit();
  // Whether an event or a write is still on its way.
  bool Busy();

  Watches& watches() { return watches_; }
  [[nodiscard]] const Settings& settings() const { return settings_.back(); }
  [[nodiscard]] bool planning() const { return planning_; }
  // The module's first complaint about a limit, or nothing.
  [[nodiscard]] const std::string& limit_reached() const { return limit_reached_; }

 private:
  struct Reservation {
    PodRef pod;
    Symbol node;
    OnEnded on_ended;
  };

  void Start();
  void Send(std::string_view messages);
  // Sends an operation with a new id and these further fields, and returns the reply's value.
  template <typename Value>
  Result<Value> Ask(std::string_view op, auto&& write_fields);
  template <typename Item>
  std::vector<Item> AskForAll();
  protocol::Stats Stats();
  void SendReserve(const Symbol& id, const Reservation& reservation);
  Symbol NewId();

  void Handle(const protocol::Request& line);
  void Handle(const protocol::Finished& result);
  void Handle(protocol::Reply<>& reply);
  void Handle(const protocol::Cursor& cursor) { watches_.Follow(cursor); }
  void Handle(const protocol::Wake& wake);
  void Handle(const protocol::Error& error);
  void Handle(const protocol::JobNews& news);
  static void Handle(const protocol::Unknown& /*line*/) {}
  static void Handle(const protocol::Reconcile& /*line*/) {}
  static void Handle(const protocol::Record<>& /*line*/) {}

  Agenda& agenda_;
  Network& network_;
  Checks& checks_;
  Referee& referee_;
  Story& story_;
  std::vector<ApiResource> sources_;
  Tracer tracer_;
  Watches watches_;
  std::vector<Settings> settings_ = {{}};

  bool planning_ = false;
  std::unique_ptr<Instance> instance_;
  std::int64_t instances_ = 0;
  Millis clock_ = 0;
  Millis wake_ = kNever;
  std::int32_t ticks_at_this_time_ = 0;

  std::int64_t last_id_ = 0;
  Symbol question_;
  std::string answer_;
  std::map<Symbol, Reservation> reservations_;
  HashSet<Symbol> calls_;
  std::optional<Error> refused_call_;
  std::string limit_reached_;
};

}  // namespace muster::sim
