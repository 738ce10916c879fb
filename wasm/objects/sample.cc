#include "objects/sample.h"

#include "base/timestamp.h"
#include "json/reader.h"
#include "json/writer.h"
#include "kube/fields.h"

namespace muster {

void Refresh(std::optional<Sample>& known, const std::optional<Sample>& read, Millis now) {
  const Millis first_read = known && read && known->end == read->end ? known->first_read : now;
  known = read;
  if (known) known->first_read = first_read;
}

Result<Sample> ParseLoadAnnotation(std::string_view text) {
  Sample sample;
  bool dated = false;
  json::Reader in(text);
  const auto percent = [&] { return in.Number(0, kLargestPercent); };
  in.Object([&](std::string_view key) {
    dated = dated || key == "at";
    if (key == "at") sample.end = ReadTimestamp(in);
    else if (key == "cpu") sample.cpu = percent();
    else if (key == "cpuAverage") sample.cpu_average = percent();
    else if (key == "cpuStd") sample.cpu_deviation = percent();
    else if (key == "memory") sample.memory = percent();
    else if (key == "memoryStd") sample.memory_deviation = percent();
  });
  in.Require(dated, "at");
  in.ExpectEnd();
  if (in.failed()) return std::unexpected(in.error());
  return sample;
}

std::string FormatLoadAnnotation(const Sample& sample) {
  return json::ObjectText([&](json::Writer& out) {
    out.Field("at", FormatTimestamp(sample.end));
    out.FieldIfSet("cpu", sample.cpu);
    out.FieldIfSet("cpuAverage", sample.cpu_average);
    out.FieldIfSet("cpuStd", sample.cpu_deviation);
    out.FieldIfSet("memory", sample.memory);
    out.FieldIfSet("memoryStd", sample.memory_deviation);
  });
}

}  // namespace muster
