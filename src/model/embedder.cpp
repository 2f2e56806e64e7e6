#include "model/embedder.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/error.h"
#include "base/strings.h"
#include "encoder/similarity.h"
#include "learn/dense.h"

namespace fstore {

namespace {

/// `normalised_hash(row)` is that of the row's text.
template <class Hash>
Grid<float> as_unit_vectors(Grid<float> vectors, Hash normalised_hash) {
  if (vectors.rows() != 0 && (vectors.columns() == 0 || vectors.columns() > most_dimensions))
    fail("expected vectors of 1 to {} numbers, found {}", most_dimensions, vectors.columns());
  if (!std::ranges::all_of(vectors.cells(), [](float value) { return std::isfinite(value); }))
    fail("expected vectors of finite numbers, found NaN or infinity");
  const std::uint64_t blank = hash_normalised({});
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    if (normalised_hash(row) == blank) std::ranges::fill(vectors[row], 0);
    normalise(vectors[row]);
  }
  return vectors;
}

}  // namespace

std::string as_one_text(Text document) {
  const bool has_both = !document.title.empty() && !document.text.empty();
  return fmt::format("{}{}{}", document.title, has_both ? "\n" : "", document.text);
}

Encoder reopen_encoder(const std::string& name, const std::optional<std::string>& prompt) {
  try {
    return Encoder::open(name, {.prompt = prompt});
  } catch (const Error& error) {
    fail("{}; run fstore embed with --encoder, to download {} or to say where it is now",
         split(error.what(), ";")[0], name);
  }
}

struct Embedder::State {
  explicit State(std::string name = "") : name(std::move(name)) {}
  ~State() { delete encoder.load(); }

  std::string name;
  std::uint64_t hash = 0;
  std::string prompt;
  Parts files;
  Function function;
  std::vector<float> probe;  // the function's vector of one fixed text, which identifies it

  // No lock guards the opening, because a fork could leave it locked.
  std::atomic<const Encoder*> encoder = nullptr;
};

Embedder::Embedder(const Encoder& encoder, const std::optional<std::string>& name)
    : state_(std::make_shared<State>(name.value_or(encoder.name()))) {
  state_->hash = encoder.hash();
  state_->prompt = encoder.prompt();
  state_->encoder = new Encoder(encoder);
}

Embedder::Embedder(Function function) : state_(std::make_shared<State>()) {
  state_->function = std::move(function);
  const Text probe{"", "The quick brown fox jumps over the lazy dog."};
  const Grid<float> vector = embed({&probe, 1});
  state_->probe.assign(vector.cells().begin(), vector.cells().end());
}

Embedder Embedder::of_view(std::string view) {
  return Embedder(std::make_shared<State>(std::move(view)));
}

Embedder::Embedder(const Parts& parts) : state_(std::make_shared<State>(parts.text("name"))) {
  state_->hash = parts.get<std::uint64_t>("hash")[0];
  state_->prompt = parts.text("prompt");
  state_->files = parts.within("files");
  const auto probe = parts.get<float>("probe").all();
  state_->probe.assign(probe.begin(), probe.end());
}

Parts Embedder::parts() const {
  Parts parts;
  parts.put_text("name", name());
  parts.put("hash", std::vector{hash()});
  parts.put_text("prompt", state_->prompt);
  parts.put("probe", state_->probe);
  return parts;
}

Parts Embedder::parts_with_files() const {
  Parts all = parts();
  for (const auto& [path, bytes] : encoder().files()) all.put_text("files/" + path, bytes);
  return all;
}

const std::string& Embedder::name() const { return state_->name; }
std::uint64_t Embedder::hash() const { return state_->hash; }
bool Embedder::is_view() const { return hash() == 0 && !name().empty(); }

bool Embedder::gives_same_vectors(const Embedder& other) const {
  const std::vector<float>& own = state_->probe;
  const std::vector<float>& theirs = other.state_->probe;
  // A function need not give exactly the same numbers on another machine.
  return hash() == other.hash() && own.size() == theirs.size() &&
         (own == theirs || cosine_similarity(own, theirs).value_or(0) > 0.98);
}

Embedder Embedder::found_at(std::string name) const {
  auto moved = std::make_shared<State>(std::move(name));
  moved->hash = hash();
  moved->prompt = state_->prompt;
  moved->files = state_->files;
  return Embedder(std::move(moved));
}

const Encoder& Embedder::encoder() const {
  if (const Encoder* open = state_->encoder) return *open;
  if (hash() == 0)
    fail("the model learnt from the vectors of a function; load it with that function as encoder");
  Encoder::Files files;
  for (const auto& [path, part] : state_->files.all()) files[path] = part->read_all();
  auto opened = std::make_unique<Encoder>(
      files.empty() ? reopen_encoder(name(), state_->prompt)
                    : Encoder::of_files(name(), files, std::make_shared<Parts>(state_->files),
                                        state_->prompt));
  if (opened->hash() != hash()) {
    fail("the files of the encoder {} have changed since training; restore them, or train again",
         name());
  }
  const Encoder* first = nullptr;
  return state_->encoder.compare_exchange_strong(first, opened.get()) ? *opened.release() : *first;
}

Grid<float> Embedder::compute(std::span<const Text> texts) const {
  if (texts.empty()) return {};
  std::vector<std::string> whole;
  whole.reserve(texts.size());
  for (const Text text : texts) whole.push_back(as_one_text(text));
  Grid<float> vectors = state_->function ? state_->function(whole) : encoder().embed(whole);
  if (vectors.rows() != texts.size())
    fail("expected a vector for each of {}, found {}", counted(texts.size(), "text"),
         vectors.rows());
  return vectors;
}

Grid<float> Embedder::embed(std::span<const Text> texts) const {
  return as_unit_vectors(compute(texts),
                         [&](std::size_t row) { return hash_normalised(texts[row]); });
}

Grid<float> Embedder::embed(const Dataset& documents) const {
  const VectorSource source{is_view() ? name() : "", hash(),
                            [this](std::span<const Text> texts) { return compute(texts); }};
  return as_unit_vectors(documents.load_vectors(source, all_rows(documents.rows())),
                         [&](std::size_t row) { return documents.own_hashes[row].normalised; });
}

}  // namespace fstore
