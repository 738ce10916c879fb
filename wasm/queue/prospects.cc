#include "queue/prospects.h"

#include <algorithm>
#include <span>

#include "base/timestamp.h"

namespace muster {
namespace {

using enum Verdict::Kind;
using protocol::WaitingJob;

bool HasPlace(const JobQueue::Line& line) {
  return !line.verdict || (line.verdict->kind != kNeverFits && line.verdict->kind != kAboveLimit &&
                           line.verdict->kind != kUnknownQueue);
}

// Each job that goes adds to its queue's share.
std::vector<const Turn*> InOrder(const JobQueue& queue, Shares shares, bool with_place) {
  std::map<Symbol, std::vector<const Turn*>> by_queue;
  for (const auto& [ask, line] : queue.lines()) {
    if (HasPlace(line) != with_place) continue;
    for (const Turn& turn : line.turns) by_queue[ask->queue].push_back(&turn);
  }
  const auto ask_of = [&](const Turn* turn) { return &*Checked(queue.EntryOf(turn->job)).ask; };
  const auto precedence_of = [&](const Turn* turn) {
    return shares.PrecedenceOf(*turn, ask_of(turn)->queue, ask_of(turn)->least.request);
  };
  struct Rest {
    Precedence next;
    std::span<const Turn*> turns;
  };
  std::vector<Rest> rests;
  for (auto& [name, turns] : by_queue) {
    std::ranges::sort(turns, {}, [](const Turn* turn) -> const Turn& { return *turn; });
    rests.push_back({precedence_of(turns.front()), turns});
  }
  std::vector<const Turn*> order;
  while (!rests.empty()) {
    const auto first = std::ranges::min_element(rests, &Precedence::GoesBefore, &Rest::next);
    order.push_back(first->turns.front());
    shares.UsedBy(first->next.queue).Add(ask_of(order.back())->least.request);
    first->turns = first->turns.subspan(1);
    if (first->turns.empty()) rests.erase(first);
    else first->next = precedence_of(first->turns.front());
  }
  return order;
}

class Writer {
 public:
  Writer(const Dispatcher& dispatcher, const Situation& situation, const Forecast* forecast)
      : dispatcher_(dispatcher), situation_(situation), forecast_(forecast) {}

  WaitingJob Describe(const Turn& turn, std::int32_t place) const {
    const Ask& ask = *Checked(dispatcher_.queue().EntryOf(turn.job)).ask;
    const JobQueue::Line& line = Checked(dispatcher_.queue().LineOf(turn.job));
    WaitingJob job{.key = turn.job,
                   .queue = ask.problem.empty() ? ask.queue : Symbol(),
                   .place = place,
                   .message = "waits to be planned",
                   .priority = turn.priority,
                   .created = turn.created,
                   .run_time = turn.run_time,
                   .pods = ask.whole.request.pods,
                   .requests = ResourcesOf({ask.whole.request.requests})};
    const auto reason = line.verdict ? ReasonFor(*line.verdict) : std::nullopt;
    if (!reason) return job;
    job.reason = *reason;
    job.message = WordsFor(Checked(line.verdict));
    if (place == 0) return job;

    const Reservation* own = dispatcher_.reservations().Of(turn.job);
    if (own != nullptr) TellOfReservation(job, *own);
    else TellOfOthers(job, line);
    if (!line.why_no_victims.empty() && turn == *line.turns.begin())
      job.message += Concat("; cannot preempt, since ", line.why_no_victims);
    job.message += Concat(protocol::kPlaceMark, place, protocol::kQueueMark, job.queue);
    TellOfStart(job, own, Checked(line.verdict).pool);
    return job;
  }

 private:
  void TellOfReservation(WaitingJob& job, const Reservation& own) const {
    job.reserves = !own.patience.is_lapsed;
    for (const auto& [node, usage] : own.room) job.nodes.push_back(node);
    HashSet<GroupKey> seen;
    for (const Symbol& uid : own.awaited) {
      const Pod* pod = situation_.cache.FindPod(uid);
      if (pod != nullptr && seen.insert(pod->ShownJob()).second)
        job.blockers.push_back(pod->ShownJob());
    }
    if (own.patience.is_lapsed)
      job.message += Concat(
          "; has gained nothing for a while, and lets others in until ",
          FormatTimestamp(own.patience.since + own.patience.Period(situation_.settings.patience)));
    else if (!own.room.empty())
      job.message += Concat("; has reserved room on ", CountOf(std::ssize(own.room), "node"));
    if (!job.blockers.empty()) job.message += Concat("; waits for ", Blockers(job));
  }

  void TellOfOthers(WaitingJob& job, const JobQueue::Line& line) const {
    const Reservation* ahead = dispatcher_.reservations().Of(line.behind);
    if (ahead == nullptr) ahead = dispatcher_.reservations().InPool(Checked(line.verdict).pool);
    if (const Pod* service = line.obstacle ? situation_.cache.FindPod(*line.obstacle) : nullptr) {
      job.blockers = {service->ShownJob()};
      job.message += Concat("; waits for pods that never end, such as ", Blockers(job));
    } else if (ahead != nullptr) {
      job.blockers = {ahead->turn.job.Shown()};
      job.message += Concat("; is behind ", Blockers(job));
    }
  }

  void TellOfStart(WaitingJob& job, const Reservation* own, std::uint32_t pool) const {
    const bool is_uncertain = own != nullptr && !own->is_firm && own->start == kNever;
    const auto* start =
        forecast_ != nullptr && !is_uncertain ? Find(forecast_->starts, job.key) : nullptr;
    if (start != nullptr) job.expected_start = start->at;
    else if (own != nullptr && own->start != kNever) job.expected_start = own->start;
    if (start != nullptr && job.nodes.empty()) job.nodes = start->nodes;

    if (job.expected_start) {
      job.message += Concat(protocol::kExpectedStartMark, FormatTimestamp(*job.expected_start));
    } else if (own != nullptr) {
      for (const Symbol& uid : own->awaited) {
        if (TellOfUnknownEnd(job, uid)) break;
      }
    } else if (forecast_ != nullptr) {
      if (const Symbol* uid = Find(forecast_->depends_on, pool)) TellOfUnknownEnd(job, *uid);
      else if (forecast_->is_cut_short) job.message += protocol::kTooFarBack;
    }
  }

  // Returns false if the pod has gone, or its end is known.
  bool TellOfUnknownEnd(WaitingJob& job, const Symbol& uid) const {
    const Pod* pod = situation_.cache.FindPod(uid);
    if (pod == nullptr) return false;
    const Stay::Ending ending = StayOf(*pod, situation_.groups, situation_.now).ending;
    if (ending == Stay::Ending::kKnown) return false;
    job.message +=
        Concat(protocol::kNoStartMark, NameFor(job.key.ns, pod->ShownJob(), situation_.settings),
               ending == Stay::Ending::kUnknown ? " states no run time"
               : ending == Stay::Ending::kNone  ? " never ends"
               : pod->terminating               ? " is still terminating"
                                                : " has overrun its run time");
    return true;
  }

  [[nodiscard]] std::string Blockers(const WaitingJob& job) const {
    return NamesFor(job.key.ns, job.blockers, situation_.settings);
  }

  const Dispatcher& dispatcher_;
  const Situation& situation_;
  const Forecast* forecast_;
};

}  // namespace

std::string NameFor(const Symbol& reader, const GroupKey& job, const QueueSettings& settings) {
  const bool is_hidden = settings.hides_other_namespaces && job.ns != reader;
  return is_hidden ? "a job of another namespace" : Shorten(job.DisplayName(), 150);
}

std::string NamesFor(const Symbol& reader, const std::vector<GroupKey>& jobs,
                     const QueueSettings& settings) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> names;
  for (const GroupKey& job : jobs) {
    if (names.size() == kMostNamed) break;
    if (std::string name = NameFor(reader, job, settings); std::ranges::count(names, name) == 0)
      names.push_back(std::move(name));
  }
  if (jobs.size() > names.size()) names.push_back(Concat(jobs.size() - names.size(), " more"));
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i)
    text += Concat(i == 0 ? "" : i + 1 < names.size() ? ", " : " and ", names[i]);
  return text;
}

std::optional<GroupReason> ReasonFor(const Verdict& verdict) {
  switch (verdict.kind) {
    case kDoesNotFit: return GroupReason::kDoesNotFit;
    case kNeverFits: return GroupReason::kNeverFits;
    case kUnknown: return std::nullopt;
    case kReserved: return GroupReason::kRoomReserved;
    case kPreempting: return GroupReason::kPreempting;
    case kQueueFull: return GroupReason::kQueueFull;
    case kAboveLimit: return GroupReason::kAboveLimit;
    case kUnknownQueue: return GroupReason::kUnknownQueue;
  }
  std::unreachable();
}

std::string WordsFor(const Verdict& verdict) {
  return Concat(verdict.kind == kNeverFits ? "never fits, even if every job left: " : "",
                verdict.why);
}

protocol::Resources ResourcesOf(const Usage& usage) {
  protocol::Resources resources;
  usage.Each(
      [&](std::string_view name, Amount amount) { resources.emplace_back(Symbol(name), amount); });
  return resources;
}

std::vector<WaitingJob> Prospects(const Dispatcher& dispatcher, const Situation& situation,
                                  const Forecast* forecast) {
  const Writer writer(dispatcher, situation, forecast);
  std::vector<WaitingJob> jobs;
  for (const bool with_place : {true, false}) {
    for (const Turn* turn : InOrder(dispatcher.queue(), situation.shares, with_place))
      jobs.push_back(
          writer.Describe(*turn, with_place ? static_cast<std::int32_t>(jobs.size() + 1) : 0));
  }
  return jobs;
}

}  // namespace muster
