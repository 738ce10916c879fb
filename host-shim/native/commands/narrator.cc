#include "commands/narrator.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/some_of.h"
#include "protocol/output.h"
#include "protocol/pager.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

std::string FullName(const GroupKey& job) {
  return Concat(NameOf(job.source), ":", job.DisplayName());
}

bool GoesBy(const GroupKey& job, std::string_view name) {
  const std::string shown = job.DisplayName();
  return name == shown || name == shown.substr(shown.find('/') + 1) || name == FullName(job);
}

// Each by the shortest name with a namespace that tells it from the others.
std::string NamesOf(const auto& jobs) {
  constexpr std::size_t kMostNamed = 20;
  std::map<std::string, std::int32_t> uses;
  for (const GroupKey& job : jobs) ++uses[job.DisplayName()];
  std::vector<std::string> names;
  names.reserve(jobs.size());
  for (const GroupKey& job : jobs)
    names.push_back(uses[job.DisplayName()] > 1 ? FullName(job) : job.DisplayName());
  return SomeOf(names, kMostNamed);
}

}  // namespace

template <typename Value>
Result<Value> Narrator::Query(const std::function<void(json::Writer&)>& write_fields) {
  std::string_view output = call_(json::ObjectText([&](json::Writer& out) {
    out.Field("op", "query");
    out.Field("id", "muster:story");
    write_fields(out);
  }));
  const auto line = protocol::ParseLine(protocol::TakeLine(output)).value_or(protocol::Line{});
  const auto* reply = std::get_if<protocol::Reply<>>(&line);
  if (reply == nullptr) return Refuse(ErrorCode::kNotFound, "the module gave no reply");
  return protocol::Parse<Value>(reply->value.text);
}

void Narrator::OnRestored(Millis now) {
  using Page = protocol::Page<protocol::PodView>;
  now_ = now;
  const Status read = protocol::ForEachItem<protocol::PodView>(
      [this](const auto& write_fields) { return Query<Page>(write_fields); },
      [this](const protocol::PodView& pod) {
        See(pod);
        return true;
      });
  if (!read) throw Failure("cannot get the pods: ", read.error().Message());
}

// A pod changes only through a message that names it, or a list that does not.
void Narrator::OnEntry(std::string_view input, std::string_view output) {
  std::vector<protocol::JobNews> all_news;
  while (!output.empty()) {
    auto line = protocol::ParseLine(protocol::TakeLine(output)).value_or(protocol::Line{});
    if (auto* news = std::get_if<protocol::JobNews>(&line)) all_news.push_back(std::move(*news));
  }
  std::map<Symbol, PodRef> pods;
  while (!input.empty()) {
    json::Reader in(protocol::TakeLine(input));
    FindPods(in, pods);
  }
  for (const PodRef& pod : pods | std::views::values) Look(pod);
  for (const protocol::JobNews& news : all_news) {
    for (Story& story : stories_ | std::views::values) story.Hear(news, now_);
  }
}

// It also takes the time, and other objects, of which the module will say that they are no pods.
void Narrator::FindPods(json::Reader& in, std::map<Symbol, PodRef>& pods) {
  const auto read_ref = [&](json::Reader at) {
    PodRef ref;
    protocol::Read(at, ref);
    if (ref.IsValid()) pods[ref.uid] = ref;
  };
  const auto read_object = [&] { in.Member("metadata", [&] { read_ref(in.Fork()); }); };
  in.Object([&](std::string_view key) {
    if (key == "now") {
      now_ = std::max(now_, in.Integer(0, kLatestTime));
    } else if (key == "metadata") {
      read_ref(in.Fork());
    } else if (key == "object" || key == "pod") {
      read_object();
    } else if (key == "items") {
      in.Array(read_object);
      for (const auto& [uid, member] : members_) pods[uid] = member.first;
    }
  });
}

void Narrator::Look(const PodRef& ref) {
  const auto pod = Query<protocol::PodView>([&](json::Writer& out) {
    out.Field("what", "pod");
    protocol::Write(out.Key("pod"), ref);
  });
  // It may have gone, or moved to another group.
  const auto member = members_.find(ref.uid);
  if (member != members_.end() && (!pod || pod->Job() != member->second.second)) {
    stories_.at(member->second.second).Lose(ref.uid, now_);
    members_.erase(member);
  }
  if (pod) See(*pod);
}

void Narrator::See(const protocol::PodView& pod) {
  const GroupKey job = pod.Job();
  jobs_.insert(job);
  if (!GoesBy(job, name_)) return;
  members_[pod.uid] = {{{pod.ns, pod.name}, pod.uid}, job};
  stories_.try_emplace(job, job).first->second.See(pod, now_);
}

std::string Narrator::Text() const {
  if (stories_.size() == 1) return stories_.begin()->second.Text(now_);
  if (stories_.empty()) throw Failure("the recording has no job ", Quote(name_), Candidates());
  throw Failure(Quote(name_), " could be any of ", NamesOf(stories_ | std::views::keys));
}

// A pod's name starts with that of its job, and a name may be only a part.
std::string Narrator::Candidates() const {
  if (jobs_.empty()) return ", nor any other";
  const std::string_view asked = std::string_view(name_).substr(name_.rfind('/') + 1);
  std::vector<GroupKey> alike;
  std::ranges::copy_if(jobs_, std::back_inserter(alike), [&](const GroupKey& job) {
    return job.name.view().contains(asked) || asked.starts_with(job.name.view());
  });
  return alike.empty() ? "; it has " + NamesOf(jobs_) : "; like it are " + NamesOf(alike);
}

}  // namespace muster::shim
