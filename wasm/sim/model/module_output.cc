#include "sim/model/module_output.h"

#include "kube/fields.h"

namespace muster::sim {

OutputLine ReadOutputLine(std::string_view text) {
  OutputLine line;
  json::Reader in(text);
  in.Object([&](std::string_view key) {
    if (key == "out") line.out = in.String();
    else if (key == "id") line.id = Symbol(in.String());
    else if (key == "result") line.result = in.String();
    else if (key == "code") line.code = in.String();
    else if (key == "message") line.message = in.String();
    else if (key == "value") line.value = in.Skip();
    else if (key == "request") line.request = in.Integer(1, kNever);
    else if (key == "method") line.method = in.String();
    else if (key == "path") line.path = in.String();
    else if (key == "body") line.body = in.Skip();
    else if (key == "resource") line.resource = in.OneOf<ApiResource>();
    else if (key == "resourceVersion") line.version = ParseVersion(in.String());
    else if (key == "continue") line.continue_token = in.String();
    else if (key == "next") line.next = in.String();
    else if (key == "at") line.at = in.Integer(0, kNever);
  });
  return in.ok() ? line : OutputLine{};
}

}  // namespace muster::sim
