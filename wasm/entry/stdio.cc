// muster-stdio.wasm: messages from standard input, their output to standard output.
#include <string_view>

#include "base/text.h"
#include "module/instance.h"
#include "stream/files.h"
#include "stream/stream.h"

int main() {
  muster::Instance instance;
  bool failed = false;
  const auto print = [&](std::string_view output) {
    failed = !muster::WriteAll(STDOUT_FILENO, output) || muster::HasError(output) || failed;
  };
  const auto call = [&](const muster::Stream::Message& message) {
    print(instance.Call(muster::Concat(message.labels, message.text)));
  };
  muster::Stream stream({.input = call, .output = print});
  const bool read =
      muster::ReadAll(STDIN_FILENO, [&](std::string_view bytes) { stream.Feed(bytes); });
  stream.Finish();
  return read && !failed ? 0 : 1;
}
