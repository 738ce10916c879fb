#include "watch/leadership.h"

#include <algorithm>
#include <utility>

#include "kube/fields.h"

namespace muster {
namespace {

constexpr Millis kLongestPause = kMinute;

bool RunsOn(std::string_view identity, std::string_view host) {
  return identity == host || identity.substr(0, identity.rfind('_')) == host;
}

}  // namespace

Lease ReadLease(json::Reader& in, std::string_view& resource_version) {
  Lease lease;
  const auto read_metadata = [&](std::string_view key) {
    if (key == "namespace") lease.name.ns = ReadNamespace(in);
    else if (key == "name") lease.name.name = ReadName(in);
    else if (key == "resourceVersion") resource_version = in.StringOrNumber();
  };
  const auto read_spec = [&](std::string_view key) {
    if (key == "holderIdentity") lease.holder = Symbol(in.String());
    else if (key == "leaseDurationSeconds") lease.duration = in.Int32(0) * kSecond;
    else if (key == "renewTime") lease.renewed = ReadTimestamp(in);
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Object(read_metadata);
    else if (key == "spec") in.Object(read_spec);
  });
  in.Require(!lease.name.name.empty(), "metadata.name");
  return lease;
}

void Leadership::Observe(Lease lease, Millis now) {
  if (lease.name != settings_.name) return;
  const bool same_holder = lease_ && lease_->holder == lease.holder;
  if (!same_holder) EndTerm();
  if (RunsOn(lease.holder, settings_.host) && !(same_holder && lease_->renewed == lease.renewed)) {
    // A change is dated by our clock, which need not agree with the holder's. What we find at the
    // start may be left over from a scheduler that is gone.
    heard_ = lease_ ? now : std::min(now, lease.renewed);
  }
  lease_ = std::move(lease);
}

void Leadership::OnDeleted(const ObjectName& name) {
  if (name == settings_.name) Reset();
}

void Leadership::RunDue(Millis now) {
  if (NextDue() <= now) EndTerm();
}

Millis Leadership::NextDue() const {
  return heard_ && lease_ ? *heard_ + lease_->duration + kLongestPause : kNever;
}

void Leadership::Reset() {
  EndTerm();
  lease_.reset();
}

// By default the scheduler gives up after 10 s of a Lease's 15.
bool Leadership::MayWrite(Millis now) const {
  return settings_.name.name.empty() ||
         (heard_ && lease_ && now < *heard_ + lease_->duration * 2 / 3);
}

void Leadership::EndTerm() {
  if (std::exchange(heard_, std::nullopt)) term_ended_ = true;
}

}  // namespace muster
