#include "sim/fit/answer.h"

#include <algorithm>
#include <utility>

#include "base/some_of.h"
#include "protocol/exit_codes.h"
#include "sim/cluster/agenda.h"

namespace muster::sim {
namespace {

std::string Headline(const JobAnswer& job, Millis now) {
  switch (job.starts) {
    case Prospect::kNow: return "would start now";
    case Prospect::kUnsure:
      return job.placed > 0 ? "has room now, but not everything could be checked"
                            : "cannot be judged";
    case Prospect::kLater:
      return job.expected_start
                 ? Concat("would wait, for about ", FormatElapsed(*job.expected_start - now))
                 : "would wait";
    case Prospect::kNever: return "would never start";
  }
  std::unreachable();
}

// A user's text must not move the cursor.
void AddLine(std::string& text, std::string line) {
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  text += line + "\n";
}

void AddJob(std::string& text, const JobAnswer& job, Millis now) {
  AddLine(text, Concat(job.name, " ", Headline(job, now), "."));
  if (!job.nodes.empty()) {
    AddLine(text, Concat("  where: ", SomeOf(job.nodes),
                         job.placed > 0 && job.placed < job.pods
                             ? Concat(", for ", job.placed, " of its ", job.pods, " pods")
                             : ""));
  }
  if (!job.message.empty()) AddLine(text, Concat("  why: ", job.message));
  for (const std::string& victim : job.victims) AddLine(text, "  evicts: " + victim);
}

}  // namespace

std::string ToText(const FitAnswer& answer) {
  std::string text;
  for (const JobAnswer& job : answer.jobs) AddJob(text, job, answer.now);
  text += "\n";
  for (const std::string& line : answer.unchecked) AddLine(text, "not checked: " + line);
  for (const std::string& line : answer.unread) AddLine(text, "not read: " + line);
  for (const std::string& line : answer.assumed) AddLine(text, "assumed: " + line);
  for (const std::string& line : answer.notes) AddLine(text, "note: " + line);
  return text;
}

int ExitCodeFor(Prospect prospect) {
  switch (prospect) {
    case Prospect::kNow: return 0;
    case Prospect::kUnsure: return kExitUnsure;
    case Prospect::kLater: return kExitStartsLater;
    case Prospect::kNever: return kExitNeverStarts;
  }
  std::unreachable();
}

}  // namespace muster::sim
