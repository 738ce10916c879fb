// Work for the planner, as the messages that a host would send.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace muster::test {

// Plays the host and the scheduler, with one call of the module for each event.
class Backlog {
 public:
  using Call = std::function<std::string_view(std::string_view)>;
  enum class Jobs : std::uint8_t { kAlike, kAllDifferent };

  // Turns planning on, and adds nodes of 8 GPUs in racks of 20.
  Backlog(Call call, int nodes);

  // Takes every GPU.
  void FillCluster();
  // Gangs of two, each of which the scheduler asks about, and is refused. Then five nodes come
  // free, one by one.
  void QueueJobs(int count, Jobs jobs);
  // The same jobs, which state their run times and come ten a second, while nothing ends.
  void TrickleJobs(int count);
  // Fills every node with one-GPU jobs, and then a gang of whole nodes outranks them. Returns the
  // number of its victims.
  int Preempt(int size);
  // One gang of whole nodes that prefers few racks, up to the end of its bind calls.
  void StartGang(int size);

 private:
  std::string_view Send(std::string_view message);
  // Ticks until no planning is due, and answers each request.
  void Settle();

  Call call_;
  int nodes_;
  int deletions_ = 0;
  std::int64_t now_ = 1'700'003'600'000;
};

}  // namespace muster::test
