#include "load/metrics_document.h"

#include <algorithm>

#include "kube/fields.h"

namespace muster {
namespace {

// The last value of each operator, among one node's metrics of one type.
struct Figures {
  bool any = false;
  std::optional<double> average, latest, deviation;
  std::optional<double> average_or_latest;

  void Add(std::string_view op, double value) {
    any = true;
    if (op == "AVG") average = value;
    if (op == "Latest" || op.empty()) latest = value;
    if (op == "STD") deviation = value;
    if (op == "AVG" || op == "Latest") average_or_latest = value;
  }

  [[nodiscard]] std::optional<double> Mean() const {
    return any ? std::optional(average.value_or(latest.value_or(0))) : std::nullopt;
  }
};

// Of any size: load-watcher also reports energy, in hundredths of a microjoule.
double ReadPercent(json::Reader& in) {
  const auto value = json::ParseNumber(in.StringOrNumber());
  if (!value) in.Fail("must be a number");
  return std::clamp(value.value_or(0), 0.0, kLargestPercent);
}

// Nothing for a node that has no metric of CPU or memory.
std::optional<Sample> ReadWatchedNode(json::Reader& in) {
  Figures cpu;
  Figures memory;
  const auto read_metric = [&] {
    std::string_view type;
    std::string_view op;
    std::optional<double> value;
    in.Object([&](std::string_view key) {
      if (key == "type") type = in.String();
      else if (key == "operator") op = in.String();
      else if (key == "value") value = ReadPercent(in);
    });
    if (value && type == "CPU") cpu.Add(op, *value);
    if (value && type == "Memory") memory.Add(op, *value);
  };
  in.Member("metrics", [&] { in.Array(read_metric); });
  if (!cpu.any && !memory.any) return std::nullopt;
  return Sample{
      .cpu = cpu.average_or_latest,
      .cpu_average = cpu.Mean() == cpu.average_or_latest ? std::nullopt : cpu.Mean(),
      .cpu_deviation = cpu.deviation,
      .memory = memory.Mean(),
      .memory_deviation = memory.deviation,
  };
}

Measurement ReadNodeMetrics(json::Reader& in) {
  Measurement measurement;
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Member("name", [&] { measurement.node = ReadName(in); });
    else if (key == "timestamp") measurement.sample.end = ReadTimestamp(in);
    else if (key == "usage") measurement.usage = ReadResourceList(in);
  });
  in.Require(!measurement.node.empty(), "metadata.name");
  in.Require(measurement.usage.has_value(), "usage");
  return measurement;
}

}  // namespace

std::vector<Measurement> ReadMetricsDocument(json::Reader& in) {
  std::vector<Measurement> measurements;
  Millis window_end = 0;
  bool recognised = false;
  const auto read_watched_node = [&](std::string_view node) {
    if (const auto sample = ReadWatchedNode(in)) measurements.push_back({Symbol(node), *sample});
  };
  const auto read_data = [&](std::string_view key) {
    if (key == "NodeMetricsMap") return in.Object(read_watched_node);
    // The example that comes with load-watcher has this fault, and would give no nodes.
    if (in.Peek() != '{') return;
    in.Member("metrics", [&] { in.Fail("nodes belong under data.NodeMetricsMap"); });
  };
  in.Object([&](std::string_view key) {
    recognised = recognised || key == "window" || key == "data" || key == "items";
    if (key == "window")
      in.Member("end", [&] { window_end = in.Integer(0, kLatestTime / kSecond) * kSecond; });
    else if (key == "data") in.Object(read_data);
    else if (key == "items") in.Array([&] { measurements.push_back(ReadNodeMetrics(in)); });
    else if (key == "kind") recognised = in.String() == "NodeMetricsList" || recognised;
  });
  if (!recognised) in.Fail("is neither a load-watcher document nor a NodeMetricsList");
  for (Measurement& measurement : measurements) {
    if (!measurement.usage) measurement.sample.end = window_end;
  }
  return measurements;
}

}  // namespace muster
