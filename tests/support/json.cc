#include "support/json.h"

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "files/text_file.h"
#include "support/paths.h"

namespace muster::test {
namespace {

using Adapter = valijson::adapters::NlohmannJsonAdapter;

class Schema {
 public:
  explicit Schema(std::string_view file) {
    const Json document = Json::parse(shim::ReadFile(SourcePath(file)));
    valijson::SchemaParser().populateSchema(Adapter(document), schema_);
  }

  [[nodiscard]] std::string Errors(const Json& message) const {
    valijson::Validator validator;
    return validator.validate(schema_, Adapter(message), nullptr)
               ? ""
               : "no schema matches " + message.dump();
  }

 private:
  valijson::Schema schema_;
};

}  // namespace

Lines ParseLines(std::string_view text) {
  Lines lines;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    lines.push_back(Json::parse(text.substr(0, end)));
    text.remove_prefix(end + 1);
  }
  return lines;
}

std::string InputSchemaErrors(const Json& message) {
  static const Schema schema("abi/schemas/input.schema.json");
  return schema.Errors(message);
}

std::string OutputSchemaErrors(const Json& message) {
  static const Schema schema("abi/schemas/output.schema.json");
  return schema.Errors(message);
}

}  // namespace muster::test
