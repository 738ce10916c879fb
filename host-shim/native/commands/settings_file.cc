#include "commands/settings_file.h"

#include <algorithm>

#include "files/text_file.h"
#include "json/reader.h"
#include "support/failure.h"

namespace muster::shim {

// It must be one object, to go inside an operation. The program has to act on some settings too, so
// those follow from its flags.
SettingsFile ReadSettingsFile(const std::string& path) {
  SettingsFile file{ReadObjectFile(path, "a settings file")};
  if (file.text.empty()) return {};
  json::Reader in(file.text);
  in.Object([&](std::string_view key) {
    if (key == "lease") in.Fail("name the Lease with --lease, so that it is watched");
    else if (key == "publishLoad") in.Fail("use --publish-load");
    else if (key == "sources") in.Fail("is set by the program");
    else if (key == "planning") file.planning = in.Bool();
    else if (key == "preemption") file.preemption = in.Bool();
    else if (key == "queues") in.Array([&] { file.has_queues = true; });
  });
  in.ExpectEnd();
  if (!in.failed()) return file;
  throw Failure(path, ", line ", 1 + std::count(file.text.c_str(), in.position(), '\n'), ": ",
                in.error().Message());
}

}  // namespace muster::shim
