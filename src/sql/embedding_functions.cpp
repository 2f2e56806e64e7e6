// Functions that make and compare the vectors of pretrained encoders.

#include <fmt/format.h>

#include <map>

#include "encoder/similarity.h"
#include "sql/functions.h"
#include "store/embeddings.h"

namespace fstore {

namespace {

/// Opens each encoder once, and never downloads.
class Encoders {
 public:
  explicit Encoders(std::shared_ptr<Session> session) : session_(std::move(session)) {}

  std::shared_ptr<Encoder> get(std::string_view name) {
    auto found = opened_.find(name);
    if (found == opened_.end())
      found =
          opened_.emplace(name, std::make_shared<Encoder>(Encoder::open(std::string(name)))).first;
    // Under the name of a store's encoder, a vector must be comparable with the stored ones.
    require_same_files(session_->db(), *found->second);
    return found->second;
  }

 private:
  std::shared_ptr<Session> session_;
  std::map<std::string, std::shared_ptr<Encoder>, std::less<>> opened_;
};

}  // namespace

void define_embedding_functions(Registry& registry) {
  const auto encoders = std::make_shared<Encoders>(registry.session());
  const Signature embed{"fs_embed", {"encoder", "text"}, 2, Purity::reads_files, true};
  registry.scalar(embed, [encoders](Call& call) {
    const auto encoder = call.remembered(0, [&] { return encoders->get(call.text(0)); });
    const std::vector<float> vector = encoder->embed(call.text(1));
    return std::string(reinterpret_cast<const char*>(vector.data()), vector.size() * sizeof(float));
  });
  registry.scalar({"fs_similarity", {"a", "b"}, 2}, [](Call& call) {
    const std::vector<float> first = call.floats(0);
    return or_null(cosine_similarity(first, call.floats(1)));
  });
  registry.scalar({"fs_vector_json", {"vector"}, 1},
                  [](Call& call) { return fmt::format("[{}]", fmt::join(call.floats(0), ",")); });
}

}  // namespace fstore
