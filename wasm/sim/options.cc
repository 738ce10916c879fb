#include "sim/options.h"

#include "kube/fields.h"

namespace muster::sim {

std::optional<Options> ParseArguments(std::span<const std::string_view> arguments) {
  Options options;
  for (std::size_t taken = 0; !arguments.empty(); arguments = arguments.subspan(taken)) {
    const std::string_view flag = arguments[0];
    const auto role = FromName<InputFile::Role>(flag);
    const auto format = arguments.size() >= 2 ? FromName<Format>(arguments[1]) : std::nullopt;
    taken = 1;
    if (flag == "--trace") {
      options.trace = true;
    } else if (flag == "--no-planning") {
      options.planning = false;
    } else if (flag == "--preemption") {
      options.preemption = true;
    } else if (flag == "--bar") {
      options.draws_bar = true;
    } else if (flag == "-o" && format) {
      options.format = *format;
      taken = 2;
    } else if (role && arguments.size() >= 3) {
      options.files.push_back({*role, arguments[2], ParseVersion(arguments[1])});
      taken = 3;
    } else {
      return std::nullopt;
    }
  }
  if (options.files.empty()) options.files = {{.bytes = UINT64_MAX}};
  return options;
}

}  // namespace muster::sim
