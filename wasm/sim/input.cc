#include "sim/input.h"

#include <algorithm>

#include "sim/history/play.h"

namespace muster::sim {
namespace {

using Role = InputFile::Role;

std::expected<Step, std::string> ReadPolicy(std::string_view text, const Symbol& file) {
  json::Reader in(text);
  Settings settings;
  ReadSettings(in, settings);
  in.ExpectEnd();
  if (in.ok()) return Step{{file}, std::move(settings)};
  const Place place{file, 1 + std::ranges::count(text.data(), in.position(), '\n')};
  return std::unexpected(Concat(place.ToString(), ": ", in.error().Message()));
}

}  // namespace

std::expected<Input, std::string> ReadInput(std::span<const InputFile> files,
                                            const Console& console,
                                            const std::function<void(std::string)>& on_progress) {
  ScenarioReader reader;
  std::vector<std::string> texts(files.size());  // Of those that are no part of the scenario.
  std::optional<LiveCluster> cluster;
  std::size_t current = 0;
  std::uint64_t taken = 0;
  std::uint64_t total = 0;
  const bool read = console.read([&](std::string_view bytes) {
    total += bytes.size();
    while (!bytes.empty() && current < files.size()) {
      const auto& [role, name, size] = files[current];
      const std::string_view part = bytes.substr(
          0, static_cast<std::size_t>(std::min<std::uint64_t>(size - taken, bytes.size())));
      bytes.remove_prefix(part.size());
      if (role == Role::kScenario && taken == 0) reader.StartFile(name);
      if (role == Role::kScenario) reader.Feed(part);
      else texts[current] += part;
      taken += part.size();
      if (taken == size && role == Role::kQuestion) {
        cluster = {protocol::Parse<protocol::FitQuestion>(texts[current])
                       .value_or(protocol::FitQuestion{})};
        reader.SetNamespace(cluster->question.ns);
      }
      if (taken == size) std::tie(current, taken) = std::pair(current + 1, 0U);
    }
    on_progress(Concat("read ", reader.steps(), " objects, ", total >> 20, " MiB"));
  });
  if (!read) return std::unexpected("cannot read the input");

  const bool has_jobs = std::ranges::count(files, Role::kJobs, &InputFile::role) != 0;
  auto scenario = reader.Finish(/*may_be_empty=*/has_jobs);
  if (!scenario) return std::unexpected(scenario.error());
  Input input{.scenario = std::move(*scenario), .cluster = std::move(cluster)};
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].role == Role::kJobs) {
      auto history = ReadHistory(texts[i], Symbol(files[i].name), input.scenario);
      if (!history) return std::unexpected(history.error());
      input.history = std::move(*history);
    } else if (files[i].role == Role::kSnapshot && input.cluster) {
      input.cluster->snapshot = std::move(texts[i]);
    } else if (files[i].role == Role::kSettings) {
      auto policy = ReadPolicy(texts[i], Symbol(files[i].name));
      if (!policy) return std::unexpected(policy.error());
      input.policies.push_back(std::move(*policy));
    }
  }
  return input;
}

}  // namespace muster::sim
