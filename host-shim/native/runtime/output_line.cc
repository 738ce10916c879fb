#include "runtime/output_line.h"

#include "json/reader.h"

namespace muster::shim {

std::optional<OutputLine> ParseOutputLine(std::string_view text) {
  OutputLine line{.text = std::string(text)};
  json::Reader in(text);
  in.Object([&](std::string_view key) {
    if (key == "out") line.out = in.String();
    else if (key == "id") line.id = in.String();
    else if (key == "result") line.result = in.String();
    else if (key == "code") line.code = in.String();
    else if (key == "message") line.message = in.String();
    else if (key == "line") line.line = in.Integer(0, kNever);
    else if (key == "value") line.value = in.Skip();
    else if (key == "request") line.request = in.Integer(1, kNever);
    else if (key == "method") line.method = in.String();
    else if (key == "path") line.path = in.String();
    else if (key == "contentType") line.content_type = in.String();
    else if (key == "body") line.body = in.Skip();
    else if (key == "resource") line.resource = in.String();
    else if (key == "resourceVersion") line.resource_version = in.String();
    else if (key == "continue") line.continue_token = in.String();
    else if (key == "next") line.next = in.String();
    else if (key == "at") line.at = in.Integer(0, kNever);
  });
  return in.ok() ? std::optional(std::move(line)) : std::nullopt;
}

}  // namespace muster::shim
