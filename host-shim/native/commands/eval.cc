#include "commands/eval.h"

#include <functional>

#include "files/yaml.h"
#include "stream/files.h"
#include "stream/stream.h"
#include "support/failure.h"

namespace muster::shim {

int Eval(const Sandbox& sandbox, const std::vector<std::string>& files) {
  const auto module = sandbox.Instantiate();
  bool failed = false;
  const auto print = [&](std::string_view output) {
    failed = failed || HasError(output);
    if (!WriteAll(STDOUT_FILENO, output))
      throw Failure("cannot write the output: ", LastSystemError());
  };
  const auto call = [&](const Stream::Message& message) {
    const auto output = module->Call({message.labels, message.text});
    if (!output) throw Failure("the module stopped: ", output.error());
    print(*output);
  };

  Stream stream({.input = call, .output = print});
  for (const std::string& file : files) {
    if (files.size() > 1) stream.SetFile(file);
    TextReader text(file, TextReader::BadBytes::kPassOn);
    PassOnAsJson(text, std::bind_front(&Stream::Feed, &stream),
                 std::bind_front(&Stream::Abandon, &stream));
    stream.Finish();
  }
  return failed ? 1 : 0;
}

}  // namespace muster::shim
