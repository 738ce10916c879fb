#include "plugin/host.h"

#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "stream/files.h"

namespace muster::plugin::host {

// A getter returns its value's length, and writes nothing if that is more than `limit`.
namespace imports {

[[clang::import_module("k8s.io/scheduler"), clang::import_name("get_config")]]
std::size_t Config(char* buffer, std::size_t limit);

[[clang::import_module("k8s.io/scheduler"), clang::import_name("currentPod")]]
std::size_t CurrentPod(char* buffer, std::size_t limit);

[[clang::import_module("k8s.io/scheduler"), clang::import_name("currentNodeName")]]
std::size_t CurrentNodeName(char* buffer, std::size_t limit);

[[clang::import_module("k8s.io/api"), clang::import_name("node")]]
std::size_t Node(const char* name, std::size_t name_length, char* buffer, std::size_t limit);

[[clang::import_module("k8s.io/klog"), clang::import_name("log")]]
void Log(std::int32_t severity, const char* message, std::size_t length);

}  // namespace imports

namespace {

std::array<char, std::size_t{4} << 20> buffer;

std::optional<std::string_view> Received(std::size_t length) {
  if (length > buffer.size()) return std::nullopt;
  return std::string_view(buffer.data(), length);
}

}  // namespace

std::optional<std::string_view> Config() {
  return Received(imports::Config(buffer.data(), buffer.size()));
}

std::optional<std::string_view> CurrentPod() {
  return Received(imports::CurrentPod(buffer.data(), buffer.size()));
}

std::optional<std::string_view> Node(const Symbol& name) {
  const std::string_view text = name;
  const std::size_t length = imports::Node(text.data(), text.size(), buffer.data(), buffer.size());
  return length == 0 ? std::nullopt : Received(length);
}

std::string_view CurrentNodeName() {
  static std::array<char, 253> name;  // The longest that Kubernetes allows.
  const std::size_t length = imports::CurrentNodeName(name.data(), name.size());
  return {name.data(), length <= name.size() ? length : 0};
}

void Log(std::string_view message) {
  constexpr std::int32_t kInfo = 0;  // As it is configured by default, the host drops all others.
  imports::Log(kInfo, message.data(), message.size());
}

void Exit(std::string_view message) {
  WriteAll(STDERR_FILENO, message);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace muster::plugin::host
