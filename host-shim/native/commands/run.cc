#include "commands/run.h"

#include <sys/resource.h>

#include <csignal>
#include <utility>

#include "cluster/dry_run.h"
#include "cluster/load_poller.h"
#include "cluster/requests.h"
#include "cluster/watches.h"
#include "commands/progress.h"
#include "commands/settings.h"
#include "serve/extender.h"
#include "serve/monitoring.h"
#include "serve/site.h"
#include "serve/stdio_bridge.h"
#include "support/log.h"

namespace muster::shim {
namespace {

// Each held pod is a connection.
void RaiseFileLimit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

// Wires the parts together, and takes them through start and shutdown.
class Runner {
 public:
  Runner(const Sandbox& sandbox, const RunOptions& options)
      : options_(options),
        api_(loop_, FindApiServer(options.kubeconfig)),
        host_(loop_, [&] { return sandbox.Instantiate(); }) {
    host_.Subscribe<protocol::JobNews>([this](const auto& news) { LogNews(news); });
    if (!options.recording.file.empty()) recorder_.emplace(loop_, host_, options.recording);
    if (options.stdio) stdio_.emplace(loop_, host_);
    if (options.dry_run) StartDryRun();
    if (!options.listen.empty()) Listen();
    if (!options.metrics_listen.empty()) {
      monitoring_.emplace(
          loop_,
          HttpServer::Options{options.metrics_listen, /*loopback_only=*/false, /*largest_body=*/0},
          [this](const auto& call) { ServeMonitoring(host_, call); });
    }
    ChooseLoadSource();
    watches_.emplace(
        loop_, host_, api_,
        Watches::Options{LeaseName(options.lease), settings_.preempts(), options.watch_timeout},
        [this] { OnSynced(); });
    loop_.OnTermination([this] { draining_ ? Finish() : Drain(); });
  }

  void Run() { loop_.Run(); }

 private:
  void LogNews(const protocol::JobNews& news) const {
    const bool is_refusal = news.event == protocol::JobNews::Event::kEvictionRefused;
    Log(is_refusal ? Level::kWarn : Level::kInfo, options_.dry_run ? "in this dry run, " : "",
        news.key.DisplayName(), " ", news.message);
  }

  void StartDryRun() {
    Log(Level::kInfo, "this is a dry run: writes are printed, and not made");
    if (stdio_) return requests_.DryRun([this](const auto& write) { stdio_->Print(write.text); });
    requests_.DryRun([&out = output_.emplace(loop_),
                      filter = RepeatFilter()](const protocol::Request& write) mutable {
      if (filter.IsNew(write))
        out.Write(OneLine(Concat(write.method, " ", write.path, " ", write.body.text)) + "\n");
    });
  }

  void Listen() {
    Extender& extender = extender_.emplace(loop_, host_);
    Site& site = site_.emplace(SharedFile("web"));
    site.ShowLive(loop_, host_);
    server_.emplace(
        loop_,
        HttpServer::Options{options_.listen, /*loopback_only=*/true, Extender::kLargestRequest},
        [&](const auto& call) {
          call->path().starts_with("/extender/") ? extender.Serve(call) : site.Serve(call);
        });
  }

  void ChooseLoadSource() {
    if (std::string url = options_.load_watcher; !url.empty()) {
      url.erase(url.find_last_not_of('/') + 1);
      if (url.ends_with("/watcher")) url.erase(url.rfind('/'));
      poller_.emplace(loop_, host_, load_watcher_.emplace(loop_, Endpoint{.url = url}), "/watcher",
                      options_.load_interval);
    } else if (options_.metrics_server || options_.publish_load) {
      poller_.emplace(loop_, host_, api_, "/apis/metrics.k8s.io/v1beta1/nodes",
                      options_.load_interval);
    }
  }

  // Everything is 0 while there is no module.
  void AskStats(auto on_stats) {
    host_.Query<protocol::Stats>("stats", [on_stats](const Answer<protocol::Stats>& stats) {
      on_stats(stats.value_or(protocol::Stats{}));
    });
  }

  // Calls wait until now so that they are compared with the pods as they are, and metrics because
  // they are divided by the nodes' capacities.
  void OnSynced() {
    progress_.reset();
    AskStats([this](const protocol::Stats& stats) {
      Log(Level::kInfo, "watching ", stats.pods, " pods and ", stats.nodes, " nodes at ",
          api_.url());
      if (server_)
        Log(Level::kInfo, "serving the visualizer, and the scheduler on http://",
            server_->address(), "/extender");
      if (monitoring_)
        Log(Level::kInfo, "serving metrics on http://", monitoring_->address(), "/metrics");
    });
    if (poller_) poller_->Poll();
    if (stdio_) stdio_->Start([this] { Drain(); });
  }

  void Drain() {
    if (std::exchange(draining_, true)) return;
    Log(Level::kDebug, "draining");
    if (stdio_) stdio_->Drain();
    if (extender_) extender_->Drain();
    host_.Configure([](json::Writer& out) {
      out.Field("reconcile", "off");
      out.Field("publishLoad", false);
    });
    AwaitDrained(loop_.Now() + options_.drain_timeout);
  }

  void AwaitDrained(Millis deadline) {
    AskStats([this, deadline](const protocol::Stats& stats) {
      const std::int64_t open = stats.OpenCalls();
      if (open + stats.reservations == 0) return Finish();
      if (loop_.Now() < deadline)
        return shutdown_.After(kPollInterval, [this, deadline] { AwaitDrained(deadline); });
      Log(Level::kWarn, "giving up on ", open, " calls and ", stats.reservations,
          " reservations at the drain deadline");
      Finish();
    });
  }

  void Finish() {
    host_.Send(Operation("close", nullptr));
    requests_.Abandon();
    shutdown_.After(0, [this] { StopWhenAnswered(loop_.Now() + kSecond); });
  }

  void StopWhenAnswered(Millis deadline) {
    const bool busy = (extender_ && !extender_->Idle()) || (server_ && server_->Writing());
    if (!busy || loop_.Now() >= deadline) return loop_.Stop();
    shutdown_.After(kPollInterval, [this, deadline] { StopWhenAnswered(deadline); });
  }

  static constexpr Millis kPollInterval = 20;

  const RunOptions& options_;
  EventLoop loop_;
  HttpClient api_;
  std::optional<HttpClient> load_watcher_;
  Host host_;
  Settings settings_{loop_, host_, options_};
  Requests requests_{
      host_, api_, {.node_writes = options_.publish_load, .deletions = settings_.preempts()}};
  std::optional<Recorder> recorder_;
  std::optional<StdioBridge> stdio_;
  std::optional<StandardStreams> output_;
  std::optional<Extender> extender_;
  std::optional<Site> site_;
  std::optional<HttpServer> server_;
  std::optional<HttpServer> monitoring_;
  std::optional<LoadPoller> poller_;
  std::optional<Watches> watches_;
  std::optional<Progress> progress_{std::in_place, "listing the cluster"};
  Timer shutdown_{loop_};
  bool draining_ = false;
};

}  // namespace

void Run(const Sandbox& sandbox, const RunOptions& options) {
  // A closed pipe or a file size limit is an error from write, not the end of scheduling.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  RaiseFileLimit();
  Runner(sandbox, options).Run();
}

}  // namespace muster::shim
