#include "cluster/kubeconfig_files.h"

#include <algorithm>

#include "files/text_file.h"
#include "json/reader.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

using Entry = Kubeconfig::Entry;

std::string_view Text(json::Reader& in) { return in.Peek() == '"' ? in.String() : in.Skip(); }

// Reads an array of objects that each have a name and, under `key`, what `read_value` reads.
template <typename Value>
void ReadNamed(json::Reader& in, std::string_view key, auto&& read_value, auto&& on_element) {
  in.Array([&] {
    std::string name;
    Value value;
    in.Object([&](std::string_view member) {
      if (member == "name") name = in.StringOrNumber();
      else if (member == key) value = read_value(in);
    });
    on_element(std::move(name), std::move(value));
  });
}

void ReadExec(json::Reader& in, Entry& user) {
  user.fields["exec"] = "true";
  const auto set_variable = [&](const std::string& name, std::string_view value) {
    in.Require(!name.empty(), "name");
    user.exec_environment[name] = value;
  };
  in.Object([&](std::string_view key) {
    if (key == "args") in.Array([&] { user.exec_arguments.emplace_back(Text(in)); });
    else if (key == "env") ReadNamed<std::string_view>(in, "value", Text, set_variable);
    else user.fields[Concat("exec.", key)] = Text(in);
  });
}

Entry ReadEntry(json::Reader& in) {
  Entry entry;
  const auto keep_extension = [&](const std::string& name, std::string_view value) {
    if (name == "client.authentication.k8s.io/exec") entry.exec_extension = value;
  };
  const auto raw = [](json::Reader& value) { return value.Skip(); };
  in.Object([&](std::string_view key) {
    if (key == "exec") ReadExec(in, entry);
    else if (key == "extensions") ReadNamed<std::string_view>(in, "extension", raw, keep_extension);
    else entry.fields[std::string(key)] = Text(in);
  });
  return entry;
}

}  // namespace

std::string Entry::Get(std::string_view name) const {
  const auto found = fields.find(name);
  return found != fields.end() ? found->second : "";
}

void Kubeconfig::Merge(const std::filesystem::path& file) {
  const std::string text = ReadObjectFile(file, "a kubeconfig");
  if (text.empty()) return;
  json::Reader in(text);
  const auto read_entries = [&](std::string_view key, Entries& entries) {
    ReadNamed<Entry>(in, key, ReadEntry, [&](std::string name, Entry entry) {
      entry.file = file;
      entries.emplace(std::move(name), std::move(entry));
    });
  };
  in.Object([&](std::string_view key) {
    if (key == "current-context" && current_context.empty()) current_context = in.StringOrNumber();
    else if (key == "clusters") read_entries("cluster", clusters);
    else if (key == "users") read_entries("user", users);
    else if (key == "contexts") read_entries("context", contexts);
  });
  if (!in.failed()) return;
  // After a slip of the syntax, what looks like a field's name may be a secret.
  const Error& error = in.error();
  throw Failure(file.string(), ", line ", 1 + std::count(text.c_str(), in.position(), '\n'), ": ",
                error.code == ErrorCode::kSyntax ? error.cause : error.Message());
}

}  // namespace muster::shim
