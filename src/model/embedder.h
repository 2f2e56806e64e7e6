#pragma once

#include <memory>
#include <string>

#include "encoder/encoder.h"
#include "features/parts.h"
#include "text/dataset.h"

namespace fstore {

/// What an encoder reads of a document: its text, with any title on a line before it.
std::string as_one_text(Text document);

/// Opens an encoder that was used before, without downloading it. If that fails, the error says how
/// to get it back.
Encoder reopen_encoder(const std::string& name, const std::optional<std::string>& prompt);

/// Gives a model the vectors of documents. They come from a pretrained encoder, from the caller's
/// own function, or from an SQL view. Copies share one encoder, and any thread may use them.
class Embedder {
 public:
  /// Returns a row for each text.
  using Function = std::function<Grid<float>(std::span<const std::string>)>;

  /// `name` is recorded in place of the encoder's own.
  explicit Embedder(const Encoder& encoder, const std::optional<std::string>& name = {});
  explicit Embedder(Function function);
  static Embedder of_view(std::string view);

  /// Reads what `parts()` gave. An encoder is opened when it is first needed, from the parts if
  /// they carry it and otherwise by its name. It is never downloaded.
  explicit Embedder(const Parts& parts);

  /// What identifies the source of the vectors.
  Parts parts() const;

  /// The same, with the encoder's files.
  Parts parts_with_files() const;

  /// The encoder's name, or the view's. It is empty for a function.
  const std::string& name() const;

  /// Identifies the encoder's files. It is 0 for a function or a view.
  std::uint64_t hash() const;
  bool is_view() const;
  bool gives_same_vectors(const Embedder& other) const;

  /// The same embedder, which looks for its encoder under another name.
  Embedder found_at(std::string name) const;

  /// Throws if the encoder is missing, or its files are not those that were recorded.
  const Encoder& encoder() const;

  /// Each row has length 1, except that a blank text gets zeros.
  Grid<float> embed(std::span<const Text> texts) const;
  Grid<float> embed(const Dataset& documents) const;

 private:
  struct State;

  explicit Embedder(std::shared_ptr<State> state) : state_(std::move(state)) {}
  Grid<float> compute(std::span<const Text> texts) const;

  std::shared_ptr<State> state_;
};

}  // namespace fstore
