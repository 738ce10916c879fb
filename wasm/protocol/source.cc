#include "protocol/source.h"

#include "protocol/operation_fields.h"

namespace muster::op {

using json::Reader;

Source ReadSource(Reader& in) {
  Source op;
  ReadFields(in, Required("resource", op.resource, &Reader::OneOf<ApiResource>),
             Required("phase", op.phase, &Reader::OneOf<Phase>),
             Optional("continue", op.continue_token, &Reader::String), StatusField(op.status),
             RetryAfterField(op.retry_after),
             Optional("error", op.error, [](Reader& text) { return !text.String().empty(); }));
  return op;
}

}  // namespace muster::op
