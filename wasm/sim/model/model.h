#pragma once

#include <utility>
#include <vector>

#include "sim/model/controllers.h"
#include "sim/model/disruption_controller.h"
#include "sim/model/kubelets.h"
#include "sim/model/scheduler.h"

namespace muster::sim {

// The parts of the model cluster, wired together.
struct Model {
  Model(Millis start, std::vector<ApiResource> sources, Tracer tracer)
      : agenda(start),
        host(agenda, server, network, checks, referee, story, std::move(sources),
             std::move(tracer)) {}
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  Agenda agenda;
  Story story{agenda};
  ApiServer server{agenda};
  Checks checks{agenda, server};
  Referee referee{agenda, server};
  UnseenOwners unseen_owners{agenda, server};
  Controllers controllers{agenda, server, unseen_owners};
  DisruptionController disruption_controller{agenda, server};
  Kubelets kubelets{agenda, server};
  Network network{agenda, server, story};
  Host host;
  Scheduler scheduler{agenda, server, host, story};
};

}  // namespace muster::sim
