#include "serve/site.h"

#include <algorithm>
#include <utility>

#include "files/text_file.h"
#include "runtime/snapshot.h"

namespace muster::shim {
namespace {

namespace fs = std::filesystem;

std::string_view TypeOf(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".js") || path.ends_with(".mjs")) return "text/javascript";
  if (path.ends_with(".css")) return "text/css";
  if (path.ends_with(".wasm")) return "application/wasm";
  if (path.ends_with(".json")) return "application/json";
  if (path.ends_with(".svg")) return "image/svg+xml";
  return "application/octet-stream";
}

}  // namespace

Site::Site(const fs::path& folder) {
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    if (entry.is_regular_file())
      files_["/" + entry.path().lexically_relative(folder).string()] = ReadFile(entry.path());
  }
}

void Site::ShowFile(const fs::path& file) {
  files_["/file"] = ReadFile(file);
  files_["/source.json"] = json::ObjectText([&](json::Writer& out) {
    out.Field("mode", "file");
    out.Field("name", file.filename().string());
  });
}

void Site::ShowLive(EventLoop& loop, Host& host) {
  loop_ = &loop;
  host_ = &host;
  files_["/source.json"] = R"({"mode":"live"})";
}

void Site::Serve(const std::shared_ptr<Exchange>& call) {
  // After DNS rebinding, another site's page could read the answers.
  if (!IsLoopbackHost(call->Header("Host"))) return call->RespondText(403, kForeignHost);
  if (call->method() != "GET") return call->RespondText(405, "the method must be GET");
  if (call->path() == "/live" && host_ != nullptr) return ServeLive(call);
  const auto file = files_.find(call->path() == "/" ? "/index.html" : call->path());
  if (file == files_.end()) return call->RespondText(404, "there is no such file");
  call->Respond(200, TypeOf(file->first), file->second);
}

// Nothing is scheduled while a snapshot is taken, so however many pages ask, they get at most a
// twentieth of the time.
void Site::ServeLive(const std::shared_ptr<Exchange>& call) {
  const Millis began = loop_->Now();
  if (began >= snapshot_good_until_) {
    TakeSnapshot(*host_, began,
                 {.on_done = [this](std::string text) { snapshot_ = std::move(text); }});
    snapshot_good_until_ = began + std::max<Millis>(20 * (loop_->Now() - began), kSecond / 2);
  }
  if (snapshot_.empty()) return call->RespondText(503, "the module is being restarted");
  call->Respond(200, "application/jsonl", snapshot_);
}

}  // namespace muster::shim
