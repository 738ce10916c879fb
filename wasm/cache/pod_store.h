#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "base/containers.h"
#include "objects/pod.h"

namespace muster {

// Every known pod, by UID and by name. A pod stays at its address until it is erased.
class PodStore {
 public:
  [[nodiscard]] Pod* ByUid(const Symbol& uid) const {
    const auto* pod = Find(by_uid_, uid);
    return pod == nullptr ? nullptr : pod->get();
  }

  [[nodiscard]] Pod* ByName(const ObjectName& name) const {
    Pod* const* pod = Find(by_name_, name);
    return pod == nullptr ? nullptr : *pod;
  }

  // Neither its UID nor its name may be in use.
  Pod& Insert(Pod&& pod) {
    auto stored = std::make_unique<Pod>(std::move(pod));
    Pod& inserted = *stored;
    by_name_.emplace(inserted.ref.name, &inserted);
    by_uid_.emplace(inserted.ref.uid, std::move(stored));
    return inserted;
  }

  std::unique_ptr<Pod> Extract(const Pod& pod) {
    by_name_.erase(pod.ref.name);
    return by_uid_.extract(by_uid_.find(pod.ref.uid)).second;
  }

  [[nodiscard]] const HashMap<ObjectName, Pod*>& by_name() const { return by_name_; }
  [[nodiscard]] std::int64_t size() const { return std::ssize(by_uid_); }

 private:
  HashMap<Symbol, std::unique_ptr<Pod>> by_uid_;
  HashMap<ObjectName, Pod*> by_name_;
};

}  // namespace muster
