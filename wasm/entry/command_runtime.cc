// What the WASI commands share.
#include "base/check.h"
#include "stream/files.h"

void muster::ReportFailedCheck(std::string_view place) {
  for (const std::string_view part : {std::string_view("muster: "), kCheckFailedAt, place, {"\n"}})
    WriteAll(STDERR_FILENO, part);
}
