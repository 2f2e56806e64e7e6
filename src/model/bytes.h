#pragma once

#include "model/model.h"

// A serialised model is "FSTM", then the version and the layout's size as little-endian 32-bit
// numbers, the layout (features/parts.h), each part in the layout's order, and last the XXH3 hash
// of all the preceding bytes. A store holds the same layout and parts, split into chunks.

namespace fstore {

std::string to_bytes(const Model& model);

/// The model keeps no reference to `bytes`. Throws if they are damaged or from a newer version.
/// For `embedder`, see the constructor of Model.
std::shared_ptr<Model> model_from_bytes(std::string_view bytes,
                                        const std::optional<Embedder>& embedder = {});

/// Brings all the parts into memory. Throws if the model was trained with another stemmer.
std::shared_ptr<Model> open_whole(Parts parts, const std::optional<Embedder>& embedder = {});

/// The same form for any parts, such as those of a vocabulary alone.
std::string to_bytes(const Parts& parts);
Parts parts_from_bytes(std::string_view bytes);

}  // namespace fstore
