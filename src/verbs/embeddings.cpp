#include "api/embed.h"
#include "verbs/verb.h"

namespace fstore {

namespace {

void run_embed(Invocation& call, const EmbedOptions& options) {
  const EmbedResult result = embed(call.store, options);
  const auto count = [](std::size_t number) { return static_cast<std::int64_t>(number); };
  call.rows.begin({"encoder", "dimensions", "computed", "vectors"});
  call.rows.add(
      {result.encoder, count(result.dimensions), count(result.computed), count(result.vectors)});
}

void run_similar(Invocation& call, const SimilarOptions& options) {
  const std::vector<SimilarDocument> nearest = similar(call.store, call.arguments[0], options);
  call.rows.begin({"key", "labels", "similarity", "text"});
  for (const SimilarDocument& document : nearest)
    call.rows.add({document.key, document.labels, document.similarity, document.text});
}

}  // namespace

std::vector<Verb> embedding_verbs() {
  return {
      make_verb(run_embed, {"embed",
                            "Compute each document's vector with a pretrained encoder",
                            "fstore embed news.db --encoder all-MiniLM-L6-v2",
                            {},
                            Access::write}),
      make_verb(run_similar, {"similar",
                              "List the documents that are nearest in meaning to a text",
                              "fstore similar news.db \"Wheat exports rose\"",
                              {{"TEXT", "The text to compare the documents with"}}}),
  };
}

}  // namespace fstore
