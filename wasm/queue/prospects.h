// Each waiting job's answer: its place, what is in its way, and when it will start.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/queue.h"
#include "queue/forecast.h"

namespace muster {

// What the users of the namespace `reader` are told that a job is called.
std::string NameFor(const Symbol& reader, const GroupKey& job, const QueueSettings& settings);
// The same for the first few of several, and how many more there are.
std::string NamesFor(const Symbol& reader, const std::vector<GroupKey>& jobs,
                     const QueueSettings& settings);

// Nothing for the verdict Unknown, which is no reason to wait.
std::optional<GroupReason> ReasonFor(const Verdict& verdict);
std::string WordsFor(const Verdict& verdict);

protocol::Resources ResourcesOf(const Usage& usage);

// In the order in which they go, and then those that cannot start as things are set up. Without a
// forecast, only a job that holds a reservation has a start time.
std::vector<protocol::WaitingJob> Prospects(const Dispatcher& dispatcher,
                                            const Situation& situation, const Forecast* forecast);

}  // namespace muster
